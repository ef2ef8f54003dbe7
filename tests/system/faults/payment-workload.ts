import { isDeepStrictEqual } from "node:util";

import { expect } from "vitest";

import type { Payment } from "../../../clients/web/src/gen/gridworks/payments/v1/payments_pb.js";
import { newGrid } from "../../support/grids.ts";
import { type PaymentsClient, paymentsClient } from "../../support/grpc.ts";
import { allPayments } from "../../support/payments.ts";
import { Workload } from "./workload.ts";

export const PAYMENT_NAME = "Audited payment";

const byId = (payments: Payment[]) => new Map(payments.map((payment) => [payment.id, payment]));

/** Creates payments, corrects and deletes some, and mirrors the list through WatchPayments. */
export class PaymentWorkload extends Workload {
  readonly #client = this.newClient();
  readonly #acknowledged = new Map<string, Payment>();
  #mirror = new Map<string, Payment>();

  constructor(url: string) {
    super(url);
    this.inBackground(() => this.#call((payments) => this.#watch(payments)));
  }

  protected async step(): Promise<void> {
    const request = {
      name: `${PAYMENT_NAME} ${this.steps}`,
      amount: `${this.steps + 1}.25`,
      grid: await this.#client.call((socket) => newGrid(socket)),
    };
    const requestId = `step-${this.steps}`;
    let { payment } = await this.#call((all) => all.createPayment({ ...request, requestId }));
    expect(payment).toMatchObject(request);

    const paymentId = payment!.id;
    if (this.steps % 5 === 1) {
      ({ payment } = await this.#call((all) => all.updatePayment({ paymentId, amount: "7" })));
    } else if (this.steps % 5 === 3) {
      await this.#call((all) => all.deletePayment({ paymentId }));
      return;
    }
    this.#acknowledged.set(paymentId, payment!);
  }

  protected async audit(): Promise<void> {
    const stored = await this.#call((payments) => allPayments(payments));
    expect(stored.toReversed()).toEqual([...this.#acknowledged.values()]);
    await this.waitFor("its watcher", () => isDeepStrictEqual(this.#mirror, byId(stored)));
  }

  protected override hasHeardAllSoFar(): () => boolean {
    const ids = [...this.#acknowledged.keys()];
    return () => ids.every((id) => this.#mirror.has(id));
  }

  async #watch(payments: PaymentsClient): Promise<never> {
    const abort = new AbortController();
    using _cancel = { [Symbol.dispose]: () => abort.abort() };
    for await (const { payment } of payments.watchPayments({}, { signal: abort.signal })) {
      if (!payment) this.#mirror = byId(await allPayments(payments));
      else if (payment.deleteTime) this.#mirror.delete(payment.id);
      else this.#mirror.set(payment.id, payment);
    }
    throw new Error("WatchPayments ended with OK");
  }

  #call<T>(call: (payments: PaymentsClient) => Promise<T>): Promise<T> {
    return this.#client.call((socket) => call(paymentsClient(socket)));
  }
}
