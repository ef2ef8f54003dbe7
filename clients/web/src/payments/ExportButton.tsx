import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { paymentClient } from "../api/clients";
import { messageOf } from "../api/errors";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { Button } from "../ui/Button";
import { toast } from "../ui/toasts";
import { toCsv } from "./csv";
import { LOCALE } from "./display";
import { toListRequest, type Filters } from "./filters";
import { patiently } from "./patiently";

/** The largest page that the service gives. */
const PAGE_SIZE = 1000;
/** The browser needs the file's address only until the download has begun. */
const KEEP_FILE_MS = 60_000;

async function listAll(filters: Filters): Promise<Payment[]> {
  const payments: Payment[] = [];
  let pageToken = "";
  do {
    const request = { ...toListRequest(filters), pageSize: PAGE_SIZE, pageToken };
    const page = await patiently(() => paymentClient.listPayments(request));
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

/** Exports every payment that matches, however few of them are on screen. */
export function ExportButton({ filters, disabled }: { filters: Filters; disabled: boolean }) {
  const { mutate, isPending } = useMutation({
    mutationFn: listAll,
    onSuccess: (payments) => {
      download("gridworks-payments.csv", toCsv(payments, LOCALE));
      const count = payments.length;
      toast(`Exported ${count.toLocaleString()} ${count === 1 ? "payment" : "payments"}.`);
    },
    onError: (error) => toast(`Nothing was exported. ${messageOf(error)}`, { tone: "danger" }),
  });
  return (
    <Button icon={Download} busy={isPending} disabled={disabled} onClick={() => mutate(filters)}>
      Export CSV
    </Button>
  );
}
