import type { Payment } from "../gen/gridworks/payments/v1/payments_pb.js";
import { CodeSteps } from "../generator/CodeSteps";
import { GridLegend, GridView } from "../generator/GridView";
import { Dialog } from "../ui/Dialog";
import { showTime } from "./display";

export function SavedGridDialog({ payment, onClose }: { payment: Payment; onClose: () => void }) {
  const { grid } = payment;
  return (
    <Dialog title={payment.name} onClose={onClose}>
      <p className="-mt-3 mb-3 text-sm text-muted">
        Code <b className="font-mono text-ink">{grid?.code}</b>, from the grid of{" "}
        {showTime(grid?.generateTime)}
        <br />
        Entered {showTime(payment.createTime)}
      </p>
      <div className="mx-auto max-w-sm">
        <GridView label="Saved grid" grid={grid} markCode />
        <GridLegend grid={grid} markCode />
      </div>
      <div className="mt-3 border-t border-line pt-3">
        <CodeSteps grid={grid} />
      </div>
    </Dialog>
  );
}
