import { Download } from "lucide-react";
import { outbox, useWaiting } from "../api/actions";
import { paymentClient } from "../api/clients";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { Button } from "../ui/Button";
import { toast } from "../ui/toasts";
import { toCsv } from "./csv";
import { LOCALE } from "./display";
import { toListRequest, type Filters } from "./filters";

/** The largest page that the service gives. */
const PAGE_SIZE = 1000;
/** The browser needs the file's address only until the download has begun. */
const KEEP_FILE_MS = 60_000;

async function listAll(filters: Filters): Promise<Payment[]> {
  const payments: Payment[] = [];
  let pageToken = "";
  do {
    const request = { ...toListRequest(filters), pageSize: PAGE_SIZE, pageToken };
    const page = await paymentClient.listPayments({ ...request, skipTotals: true });
    payments.push(...page.payments);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return payments;
}

function download(name: string, csv: string): void {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([csv], { type: "text/csv;charset=utf-8" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_FILE_MS);
}

const exporting = outbox.define("payment.export", {
  lane: () => "export",
  send: listAll,
  onDone(payments) {
    download("gridworks-payments.csv", toCsv(payments, LOCALE));
    const count = payments.length;
    toast(`Exported ${count.toLocaleString()} ${count === 1 ? "payment" : "payments"}.`);
  },
  refusal: (reason) => `Nothing was exported. ${reason}`,
});

/** Exports every payment that matches, however few of them are on screen. */
export function ExportButton({ filters, disabled }: { filters: Filters; disabled: boolean }) {
  const busy = useWaiting(exporting).length > 0;
  return (
    <Button
      icon={Download}
      busy={busy}
      disabled={disabled}
      onClick={() => void exporting.post(filters)}
    >
      Export CSV
    </Button>
  );
}
