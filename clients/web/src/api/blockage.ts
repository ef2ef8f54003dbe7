import { Store } from "../ui/store";
import type { Config } from "./config";
import { callGateway } from "./http";

/** One could be a gateway that came back between the socket and the question. */
const REFUSALS_TO_BE_SURE = 2;

/** Has the gateway's settings while it answers plain requests, yet no websocket opens. */
export const blockage = new Store<{ config?: Config }>({});

let refusals = 0;
let dials = 0;

/**
 * Takes the outcome of each attempt to open the websocket. A browser hides why one failed, so this
 * tells an outage from a fault in the setup by whether the gateway answers otherwise.
 */
export async function noteDial(opened: boolean): Promise<void> {
  const dial = ++dials;
  const config = opened
    ? undefined
    : await callGateway<Config | undefined>("GET", "/config.json").catch(() => undefined);
  if (dial !== dials) return;
  refusals = config ? refusals + 1 : 0;
  blockage.update({ config: refusals >= REFUSALS_TO_BE_SURE ? config : undefined });
}
