// What each method's example sends. One that needs a record makes its own first, so that to run it
// never changes anything of the reader's.

/** A call to the method of this name. */
export interface Step {
  method: string;
  request: Record<string, unknown>;
}

/** Stands for a part of an earlier step's response, which the shell keeps in a variable. */
export class Earlier {
  readonly variable: string;
  readonly step: Step;
  /** For jq. */
  readonly path: string;

  constructor(variable: string, step: Step, path: string) {
    this.variable = variable;
    this.step = step;
    this.path = path;
  }
}

const step = (method: string, request: Step["request"] = {}): Step => ({ method, request });

const grid = new Earlier("grid", step("GenerateGrid"), ".grid");
const createPayment = step("CreatePayment", { name: "Example", amount: "12.50", grid });
const paymentId = new Earlier("id", createPayment, ".payment.id");
const deletePayment = step("DeletePayment", { paymentId });

const gameFrom = (source: Step) => new Earlier("id", source, ".game.id");
const createGame = step("CreateGame", { match: { opponent: "OPPONENT_COMPUTER_EASY" } });
const gameId = gameFrom(createGame);
const placeFleet = step("PlayMove", { gameId, placeFleet: {} });
const resign = step("PlayMove", { gameId: gameFrom(placeFleet), resign: {} });

const STEPS = [
  step("StreamGrids", { bias: "z" }),
  step("VerifyGrid", { grid }),
  createPayment,
  step("ListPayments", { pageSize: 5 }),
  step("GetPayment", { paymentId }),
  step("UpdatePayment", { paymentId, amount: "15.00" }),
  deletePayment,
  step("UndeletePayment", { paymentId: new Earlier("id", deletePayment, ".payment.id") }),
  step("ListPaymentRevisions", { paymentId }),
  step("GetReceipt", { paymentId }),
  createGame,
  placeFleet,
  ...["GetGame", "WatchGame", "JoinGame", "DeleteGame"].map((method) => step(method, { gameId })),
  step("RematchGame", { gameId: gameFrom(resign) }),
  step("ReviewMatch", { gameId: gameFrom(resign) }),
  step("GetRecord", { gameId }),
  step("GetHint", { gameId: gameFrom(placeFleet) }),
];

/** A method that is not listed here gets an empty request. */
export function exampleOf(method: string): Step {
  return STEPS.find((it) => it.method === method) ?? step(method);
}
