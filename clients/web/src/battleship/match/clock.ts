import { durationMs, timestampMs, type Duration, type Timestamp } from "@bufbuild/protobuf/wkt";
import { useSyncExternalStore } from "react";
import { serverNow } from "../../api/serverClock";
import { counted } from "../../ui/words";

/** In seconds. */
export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const TICK_MS = 200;

function secondsUntil(time: Timestamp): number {
  return Math.max(0, Math.round((timestampMs(time) - serverNow()) / 1000));
}

function subscribeToTicks(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}

/** Counts down to one of the service's times, in whole seconds. */
export function useCountdown(time: Timestamp): number {
  return useSyncExternalStore(subscribeToTicks, () => secondsUntil(time));
}

/** Such as "0:42", "23 h 5 min" or "3 days". */
export function showTimeLeft(seconds: number): string {
  const whole = (unit: number, of = Infinity) => Math.floor((seconds % of) / unit);
  if (seconds >= 2 * DAY) return counted(whole(DAY), "day");
  if (seconds >= HOUR) return `${whole(HOUR)} h ${whole(MINUTE, HOUR)} min`;
  return `${whole(MINUTE)}:${String(whole(1, MINUTE)).padStart(2, "0")}`;
}

const UNITS = [
  [DAY, "day"],
  [HOUR, "hour"],
  [MINUTE, "minute"],
] as const;

/** Such as "1 minute" or "90 seconds". */
export function showLimit(limit: Duration): string {
  const seconds = Math.round(durationMs(limit) / 1000);
  const [size, unit] = UNITS.find(([length]) => seconds % length === 0) ?? [1, "second"];
  return counted(seconds / size, unit);
}
