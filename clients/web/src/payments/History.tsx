import { ArrowLeft, ReceiptText, SearchX, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import type { Payment, Total } from "../gen/gridworks/payments/v1/payments_pb.js";
import { Button, buttonClass, Spinner } from "../ui/Button";
import { Card } from "../ui/Card";
import { ErrorNotice, WaitingNotice } from "../ui/Notice";
import { showMoney } from "./display";
import { EditDialog } from "./EditDialog";
import { ExportButton } from "./ExportButton";
import { FilterBar } from "./FilterBar";
import { isBackwards, isFiltered, NO_FILTERS } from "./filters";
import { refreshPayments, usePaymentChanges, usePaymentList } from "./paymentList";
import { PaymentTable } from "./PaymentTable";
import { SavedGridDialog } from "./SavedGridDialog";

/** Long enough to skip the keystrokes within a word. */
const SETTLE_MS = 250;

function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

function Totals({ totals, filtered }: { totals: Total[]; filtered: boolean }) {
  return (
    <div className="flex flex-wrap items-baseline gap-x-5 gap-y-1 rounded-xl bg-sunken px-4 py-3">
      <p className="text-sm text-muted">{filtered ? "Total of the matches" : "Total"}</p>
      <ul aria-label="Totals" className="flex flex-wrap gap-x-5 gap-y-1 font-semibold tabular-nums">
        {totals.map((total) => (
          <li key={total.currencyCode}>{showMoney(total)}</li>
        ))}
      </ul>
    </div>
  );
}

function Empty({ text, onClearFilters }: { text: string; onClearFilters?: () => void }) {
  const Icon = onClearFilters ? SearchX : ReceiptText;
  return (
    <div role="status" className="flex flex-col items-center gap-3 py-8 text-center text-sm">
      <Icon aria-hidden className="size-8 text-muted" strokeWidth={1.5} />
      <p className="text-muted">{onClearFilters ? "No payment matches." : text}</p>
      {onClearFilters && <Button onClick={onClearFilters}>Clear filters</Button>}
    </div>
  );
}

/** The saved payments or the deleted ones, with their filters, totals and dialogs. */
export function History({ deleted }: { deleted: boolean }) {
  const [typedFilters, setFilters] = useState(NO_FILTERS);
  const filters = useSettled(typedFilters);
  const [showing, setShowing] = useState<Payment>();
  const [editing, setEditing] = useState<Payment>();
  const list = usePaymentList(filters, deleted);
  const interruption = usePaymentChanges();
  const delay = list.delay ?? interruption;
  const payments = isBackwards(filters) ? [] : list.payments;
  const filtered = isBackwards(filters) || isFiltered(list.filters);

  const aside = deleted ? (
    <Link to="/payments" preventScrollReset className={buttonClass()}>
      <ArrowLeft aria-hidden className="size-4" />
      History
    </Link>
  ) : (
    <div className="flex flex-wrap gap-2">
      <Link to="?view=deleted" preventScrollReset className={buttonClass("ghost")}>
        <Trash2 aria-hidden className="size-4" />
        Deleted
      </Link>
      <ExportButton
        filters={typedFilters}
        disabled={!payments?.length || isBackwards(typedFilters)}
      />
    </div>
  );
  return (
    <Card title={deleted ? "Deleted payments" : "History"} aside={aside}>
      <div aria-busy={list.isOutdated} className="flex flex-col gap-4">
        <FilterBar filters={typedFilters} onChange={setFilters} />
        {delay && <WaitingNotice error={delay} />}
        {list.error && (
          <ErrorNotice error={list.error} title="The payments could not be listed">
            <button type="button" className="underline" onClick={() => void refreshPayments()}>
              Try again
            </button>
          </ErrorNotice>
        )}
        {!payments && !delay && !list.error && (
          <p
            role="status"
            className="flex items-center justify-center gap-2 py-14 text-sm text-muted"
          >
            <Spinner /> Loading payments
          </p>
        )}
        {payments?.length === 0 && (
          <Empty
            text={deleted ? "Nothing is deleted." : "No payments yet. Save your first one above."}
            onClearFilters={filtered ? () => setFilters(NO_FILTERS) : undefined}
          />
        )}
        {payments && payments.length > 0 && (
          <>
            {!deleted && <Totals totals={list.totals} filtered={filtered} />}
            <PaymentTable payments={payments} onShowGrid={setShowing} onEdit={setEditing} />
          </>
        )}
        {payments && list.hasMore && (
          <Button
            className="self-center"
            busy={list.isLoadingMore}
            onClick={() => void list.showMore()}
          >
            Show more
          </Button>
        )}
      </div>
      {showing && <SavedGridDialog payment={showing} onClose={() => setShowing(undefined)} />}
      {editing && (
        <EditDialog
          payment={payments?.find(({ id }) => id === editing.id) ?? editing}
          onClose={() => setEditing((open) => (open?.id === editing.id ? undefined : open))}
        />
      )}
    </Card>
  );
}
