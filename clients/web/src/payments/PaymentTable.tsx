import clsx from "clsx";
import { ArrowDown, ArrowUp, Grid3x3, History, Pencil, Share2, Trash2, Undo2 } from "lucide-react";
import { useWaiting } from "../api/actions";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { IconButton } from "../ui/Button";
import { deletion, restoration } from "./deletion";
import { showDay, showMoney } from "./display";
import type { Order } from "./filters";

const CELL = "md:px-3 md:py-2 md:first:pl-0 md:last:pr-0";

interface RowActions {
  onShowGrid: (payment: Payment) => void;
  onShowChanges: (payment: Payment) => void;
  onShare: (payment: Payment) => void;
  onEdit: (payment: Payment) => void;
}

function Row({
  payment,
  onShowGrid,
  onShowChanges,
  onShare,
  onEdit,
}: RowActions & { payment: Payment }) {
  const { id: paymentId, name } = payment;
  const busy = [...useWaiting(deletion), ...useWaiting(restoration)].some(
    ({ payload }) => payload.paymentId === paymentId,
  );
  return (
    // On a narrow screen a row folds into lines: name and amount, day, then code and actions.
    <tr className="grid-cols-[1fr_auto] items-center gap-x-3 border-t border-line max-md:grid max-md:pt-3 max-md:pb-1">
      <th scope="row" className={clsx(CELL, "font-medium wrap-anywhere max-xs:col-span-2")}>
        <bdi>{name}</bdi>
      </th>
      <td
        className={clsx(
          CELL,
          "tabular-nums max-xs:col-span-2 max-xs:wrap-anywhere xs:text-right xs:whitespace-nowrap",
        )}
      >
        {showMoney(payment)}
      </td>
      <td className={clsx(CELL, "max-md:order-1")}>
        <span className="rounded-md bg-sunken px-2 py-1 font-mono font-bold">
          {payment.grid?.code}
        </span>
      </td>
      <td className={clsx(CELL, "col-span-2 text-muted max-md:text-xs md:whitespace-nowrap")}>
        <span className="mr-2">{showDay(payment.paidDate)}</span>{" "}
        {/* The deletion of a deleted payment is no news. */}
        {payment.changeCount > (payment.deleteTime ? 1 : 0) && (
          <button
            type="button"
            aria-label={`Changed: show the timeline of ${name}`}
            className="inline-flex min-h-6 items-center gap-1 rounded-full bg-warning-soft px-2 align-middle text-xs font-medium text-warning hover:brightness-95"
            onClick={() => onShowChanges(payment)}
          >
            <History aria-hidden className="size-3.5" />
            Changed
          </button>
        )}
      </td>
      <td className={clsx(CELL, "text-right whitespace-nowrap max-md:order-1")}>
        <IconButton
          icon={Grid3x3}
          label={`Show the grid of ${name}`}
          onClick={() => onShowGrid(payment)}
        />
        {payment.deleteTime ? (
          <IconButton
            icon={Undo2}
            label={`Restore ${name}`}
            busy={busy}
            onClick={() => void restoration.post({ paymentId, name })}
          />
        ) : (
          <>
            <IconButton
              icon={Share2}
              label={`Share a receipt of ${name}`}
              onClick={() => onShare(payment)}
            />
            <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => onEdit(payment)} />
            <IconButton
              icon={Trash2}
              label={`Delete ${name}`}
              busy={busy}
              onClick={({ detail }) =>
                void deletion.post({ paymentId, name, byKeyboard: detail === 0 })
              }
            />
          </>
        )}
      </td>
    </tr>
  );
}

interface Sorting {
  order: Order;
  onSort: (order: Order) => void;
}

interface SortHeadingProps extends Sorting {
  label: string;
  /** The order that a first click gives, and its reverse. */
  orders: [Order, Order];
  className?: string;
}

function SortHeading({ label, orders, order, onSort, className }: SortHeadingProps) {
  const isSorted = orders.includes(order);
  const descends = order.endsWith(" desc");
  const Arrow = descends ? ArrowDown : ArrowUp;
  return (
    <th
      scope="col"
      aria-sort={isSorted ? (descends ? "descending" : "ascending") : undefined}
      className={clsx(CELL, "font-medium", className)}
    >
      {/* A narrow screen hides the headings, and a hidden button would still take the focus. */}
      <span className="md:hidden">{label}</span>
      <button
        type="button"
        className={clsx(
          "inline-flex min-h-6 items-center gap-1 rounded-sm whitespace-nowrap hover:text-ink max-md:hidden",
          isSorted && "text-ink",
        )}
        onClick={() => onSort(orders[order === orders[0] ? 1 : 0])}
      >
        {label}
        {isSorted && <Arrow aria-hidden className="size-3.5" />}
      </button>
    </th>
  );
}

type TableProps = RowActions & Sorting & { payments: Payment[] };

export function PaymentTable({ payments, order, onSort, ...actions }: TableProps) {
  const heading = clsx(CELL, "font-medium");
  const sorting = { order, onSort };
  return (
    <table aria-label="Payments" className="w-full text-left text-sm">
      <thead className="text-xs text-muted max-md:sr-only">
        <tr>
          <SortHeading
            label="Name"
            orders={["name", "name desc"]}
            className="w-full"
            {...sorting}
          />
          <SortHeading
            label="Amount"
            orders={["amount desc", "amount"]}
            className="text-right"
            {...sorting}
          />
          <th scope="col" className={heading}>
            Code
          </th>
          <SortHeading label="Paid on" orders={["paid_date desc", "paid_date"]} {...sorting} />
          <th scope="col" className={heading}>
            <span className="sr-only">Actions</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {payments.map((payment) => (
          <Row key={payment.id} payment={payment} {...actions} />
        ))}
      </tbody>
    </table>
  );
}
