import { Download } from "lucide-react";
import { outbox, useWaiting } from "../api/actions";
import { Button } from "../ui/Button";
import { download } from "../ui/download";
import { toast } from "../ui/toasts";
import { listAll } from "./allPayments";
import { toCsv } from "./csv";
import { LOCALE, showCount } from "./display";
import { NO_FILTERS, toListRequest, type Filters } from "./filters";

const exporting = outbox.define("payment.export", {
  lane: () => "export",
  // An entry that an earlier release stored lacks some of the filters.
  send: (filters: Partial<Filters>) => listAll(toListRequest({ ...NO_FILTERS, ...filters })),
  onDone(payments) {
    download("gridworks-payments.csv", "text/csv", toCsv(payments, LOCALE));
    toast(`Exported ${showCount(payments.length)}.`);
  },
  refusal: (reason) => `Nothing was exported. ${reason}`,
});

/** Exports every payment that matches, in their order, however few of them are on screen. */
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
