import clsx from "clsx";
import { Grid3x3, Pencil, Trash2, Undo2 } from "lucide-react";
import { useWaiting } from "../api/actions";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { IconButton } from "../ui/Button";
import { deletion, restoration } from "./deletion";
import { showMoney, showTime } from "./display";

const CELL = "md:px-3 md:py-2 md:first:pl-0 md:last:pr-0";

interface RowActions {
  onShowGrid: (payment: Payment) => void;
  onEdit: (payment: Payment) => void;
}

function Row({ payment, onShowGrid, onEdit }: RowActions & { payment: Payment }) {
  const { id: paymentId, name } = payment;
  const busy = [...useWaiting(deletion), ...useWaiting(restoration)].some(
    ({ payload }) => payload.paymentId === paymentId,
  );
  return (
    // On a narrow screen a row folds into lines: name and amount, time, then code and actions.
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
        {showTime(payment.createTime)}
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

export function PaymentTable({ payments, ...actions }: RowActions & { payments: Payment[] }) {
  const heading = clsx(CELL, "font-medium");
  return (
    <table aria-label="Payments" className="w-full text-left text-sm">
      <thead className="text-xs text-muted max-md:sr-only">
        <tr>
          <th scope="col" className={clsx(heading, "w-full")}>
            Name
          </th>
          <th scope="col" className={clsx(heading, "text-right")}>
            Amount
          </th>
          <th scope="col" className={heading}>
            Code
          </th>
          <th scope="col" className={heading}>
            Time
          </th>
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
