import { toJson, type JsonValue } from "@bufbuild/protobuf";
import { account } from "../api/account";
import { outbox } from "../api/actions";
import { adoptedGames } from "../games/useAdoption";
import { GameSchema } from "../gen/gridworks/game/v1/game_pb.js";
import { allPayments } from "../payments/allPayments";
import { download } from "../ui/download";
import { toast } from "../ui/toasts";
import { listKeys, listSignIns } from "./access";

const GAMES_PER_PAGE = 200;

async function allGames(): Promise<JsonValue[]> {
  const client = await adoptedGames();
  const games: JsonValue[] = [];
  let pageToken = "";
  do {
    const page = await client.listGames({ pageSize: GAMES_PER_PAGE, pageToken });
    games.push(...page.games.map((game) => toJson(GameSchema, game)));
    pageToken = page.nextPageToken;
  } while (pageToken);
  return games;
}

/** Gathers all that is the user's from every service, and saves it as one file or not at all. */
export const ownDataDownload = outbox.define<null, object>("account.download", {
  lane: () => "download",
  send: async () => ({
    user: account.get().user,
    signIns: await listSignIns(),
    apiKeys: await listKeys(),
    payments: await allPayments(),
    games: await allGames(),
  }),
  onDone(data) {
    download("gridworks-account.json", "application/json", JSON.stringify(data, null, 2));
    toast("Your data is in gridworks-account.json.");
  },
  refusal: (reason) => `Nothing was downloaded. ${reason}`,
});
