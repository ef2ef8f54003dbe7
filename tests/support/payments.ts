import type { MessageInitShape } from "@bufbuild/protobuf";

import type {
  CreatePaymentRequestSchema,
  ListPaymentsRequestSchema,
  Payment,
} from "../../clients/web/src/gen/gridworks/payments/v1/payments_pb.js";
import { newGrid } from "./grids.ts";
import { type PaymentsClient, paymentsClient } from "./grpc.ts";
import type { Stack } from "./stack.ts";
import { mintToken, newUser } from "./tokens.ts";
import { Feed } from "./waiting.ts";

export type NewPayment = Partial<
  Omit<MessageInitShape<typeof CreatePaymentRequestSchema>, "$typeName">
>;
type Filter = Omit<MessageInitShape<typeof ListPaymentsRequestSchema>, "$typeName">;

/** A new user of the payments service, with a grid at hand. */
export async function newPayer(stack: Stack, token = mintToken(newUser())) {
  const client = paymentsClient(stack.payments, token);
  const grid = await newGrid(stack.grid);
  const pay = async (fields: NewPayment = {}) =>
    (await client.createPayment({ name: "Rent", amount: "12.50", grid, ...fields })).payment!;
  return { token, client, grid, pay };
}

/** Every page of a list. */
export async function allPayments(client: PaymentsClient, filter: Filter = {}): Promise<Payment[]> {
  const payments = [];
  let pageToken = "";
  do {
    const page = await client.listPayments({ pageSize: 1000, ...filter, pageToken });
    payments.push(...page.payments);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return payments;
}

/** Opens WatchPayments, and waits for its first "list now". */
export async function watchPayments(client: PaymentsClient) {
  const abort = new AbortController();
  const feed = Feed.from(client.watchPayments({}, { signal: abort.signal }));
  await feed.next();
  return Object.assign(feed, { [Symbol.dispose]: () => abort.abort() });
}
