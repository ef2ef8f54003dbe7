import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { showDay, showMoney } from "./display";

const SHOWN: Record<string, (payment: Payment) => string> = {
  Name: ({ name }) => name,
  Amount: showMoney,
  "Paid on": ({ paidDate }) => showDay(paidDate),
};

export interface Step {
  revision: Payment;
  title: string;
  /** What it changed. The first step has every value, and none before it. */
  values: { label: string; before?: string; after: string }[];
}

function titleOf(revision: Payment, before: Payment | undefined): string {
  if (before) return revision.deleteTime ? "Deleted" : before.deleteTime ? "Restored" : "Corrected";
  // A payment may have changed before changes were kept.
  const { createTime, updateTime } = revision;
  const isOriginal =
    createTime?.seconds === updateTime?.seconds && createTime?.nanos === updateTime?.nanos;
  return isOriginal ? "Entered" : "Earliest record";
}

/** What led to each of a payment's revisions, which come newest first. */
export function stepsOf(revisions: Payment[]): Step[] {
  return revisions.map((revision, index) => {
    const earlier = revisions[index + 1];
    const values = Object.entries(SHOWN)
      .map(([label, show]) => ({ label, before: earlier && show(earlier), after: show(revision) }))
      .filter(({ before, after }) => before !== after);
    return { revision, title: titleOf(revision, earlier), values };
  });
}
