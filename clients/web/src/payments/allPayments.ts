import { toJson, type JsonObject, type MessageInitShape } from "@bufbuild/protobuf";
import { paymentClient } from "../api/clients";
import { untilDefinite } from "../api/retry";
import {
  PaymentSchema,
  type ListPaymentsRequestSchema,
  type Payment,
} from "../gen/gridworks/payments/v1/payments_pb.js";

/** The largest page that the service gives. */
const PAGE_SIZE = 1000;

/** Every page of a list. */
export async function listAll(
  request: MessageInitShape<typeof ListPaymentsRequestSchema>,
  signal?: AbortSignal,
): Promise<Payment[]> {
  const payments: Payment[] = [];
  const next = { ...request, pageSize: PAGE_SIZE, pageToken: "", skipTotals: true };
  do {
    const page = await paymentClient.listPayments(next, { signal });
    payments.push(...page.payments);
    next.pageToken = page.nextPageToken;
  } while (next.pageToken);
  return payments;
}

/**
 * Every payment of the user in proto3 JSON, deleted ones too. Each has its `revisions` as
 * ListPaymentRevisions gives them: newest first, the current one included. It waits out an outage.
 */
export async function allPayments(signal?: AbortSignal): Promise<JsonObject[]> {
  const byId = new Map<string, Payment>();
  // The deleted ones are read on both sides of the others, so that one which is deleted or restored
  // meanwhile is still found.
  for (const deletedOnly of [true, false, true]) {
    const list = await untilDefinite(() => listAll({ deletedOnly }, signal), { signal });
    for (const payment of list) byId.set(payment.id, payment);
  }
  const all: JsonObject[] = [];
  for (const payment of byId.values()) {
    const ask = () => paymentClient.listPaymentRevisions({ paymentId: payment.id }, { signal });
    const { revisions } =
      payment.changeCount > 0 ? await untilDefinite(ask, { signal }) : { revisions: [payment] };
    const json = revisions.map((revision) => toJson(PaymentSchema, revision) as JsonObject);
    all.push({ ...json[0], revisions: json });
  }
  return all;
}
