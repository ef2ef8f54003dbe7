import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { Grid3x3, LoaderCircle, Pencil, Trash2 } from "lucide-react";
import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { IconButton } from "../ui/Button";
import { deleteWithUndo } from "./deletion";
import { showMoney, showTime } from "./display";

const CELL = "md:px-3 md:py-2 md:first:pl-0 md:last:pr-0";

interface RowActions {
  onShowGrid: (payment: Payment) => void;
  onEdit: (payment: Payment) => void;
}

function Row({ payment, onShowGrid, onEdit }: RowActions & { payment: Payment }) {
  const { name } = payment;
  const deletion = useMutation({
    mutationFn: (byKeyboard: boolean) => deleteWithUndo(payment, byKeyboard),
  });
  return (
    // On a narrow screen a row folds into lines: name and amount, time, then code and actions.
    <tr className="grid-cols-[1fr_auto] items-center gap-x-3 border-t border-line max-md:grid max-md:pt-3 max-md:pb-1">
      <th scope="row" className={clsx(CELL, "font-medium wrap-anywhere")}>
        <bdi>{name}</bdi>
      </th>
      <td className={clsx(CELL, "text-right whitespace-nowrap tabular-nums")}>
        {showMoney(payment)}
      </td>
      <td className={clsx(CELL, "max-md:order-1")}>
        <span className="rounded-md bg-sunken px-2 py-1 font-mono font-bold">
          {payment.grid?.code}
        </span>
      </td>
      <td className={clsx(CELL, "col-span-2 whitespace-nowrap text-muted max-md:text-xs")}>
        {showTime(payment.createTime)}
      </td>
      <td className={clsx(CELL, "text-right whitespace-nowrap max-md:order-1")}>
        <IconButton
          icon={Grid3x3}
          label={`Show the grid of ${name}`}
          onClick={() => onShowGrid(payment)}
        />
        <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => onEdit(payment)} />
        <IconButton
          icon={deletion.isPending ? LoaderCircle : Trash2}
          label={`Delete ${name}`}
          className={clsx(deletion.isPending && "*:animate-spin")}
          // `detail` counts clicks. A double click's second would land on the row that moves up.
          onClick={({ detail }) => {
            if (detail <= 1 && !deletion.isPending) deletion.mutate(detail === 0);
          }}
        />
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
