import clsx from "clsx";
import { Check, RotateCw, Shuffle } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { rememberedMessages } from "../games/rememberedMessages";
import { ShipSchema } from "../gen/gridworks/game/v1/battleship_pb.js";
import { Button } from "../ui/Button";
import { Board } from "./Board";
import { BoardLayout } from "./BoardLayout";
import {
  describeShip,
  fleetFromMessages,
  fleetToMessages,
  overlapping,
  randomFleet,
  rotated,
  type Fleet,
  type Ship,
} from "./fleet";
import { MovableShips } from "./MovableShips";
import { NO_PEGS } from "./pegs";

interface FleetEditorProps {
  /** The unfinished arrangement is kept under this id, so that a reload does not lose it. */
  gameId: string;
  /** Where the ships start out; at random when empty. */
  initial: Fleet;
  confirmLabel: string;
  /** Only ever called with a legal fleet. */
  onConfirm: (fleet: Fleet) => void;
  onCancel?: () => void;
}

export function FleetEditor(props: FleetEditorProps) {
  const { gameId, initial, confirmLabel, onConfirm, onCancel } = props;
  const draft = useMemo(() => rememberedMessages(ShipSchema, `fleet.${gameId}`), [gameId]);
  const [fleet, setFleet] = useState(
    () => [fleetFromMessages(draft.read()), initial].find(({ length }) => length) ?? randomFleet(),
  );
  useEffect(() => draft.write(fleetToMessages(fleet)), [draft, fleet]);

  const [selectedName, setSelectedName] = useState<string>();
  const selected = fleet.find(({ name }) => name === selectedName);
  const clashing = overlapping(fleet).map(({ name }) => name);

  function place(placed: Ship) {
    setSelectedName(placed.name);
    setFleet(fleet.map((ship) => (ship.name === placed.name ? placed : ship)));
  }

  function leave(action: () => void) {
    draft.write([]);
    action();
  }

  const ships = <MovableShips fleet={fleet} selected={selected} onPlace={place} />;
  return (
    <BoardLayout
      board={
        <Board label="Your waters" meaning="markers" pegs={NO_PEGS} fleet={[]} overlay={ships} />
      }
    >
      <p
        aria-live="polite"
        className={clsx("min-h-10 text-sm font-medium", clashing.length > 0 && "text-danger")}
      >
        {selected ? `${describeShip(selected)}.` : "Select a ship to move it."}
        {clashing.length > 0 && ` ${new Intl.ListFormat("en").format(clashing)} overlap.`}
      </p>
      <div className="grid max-w-xs grid-cols-2 gap-2 @max-xl:max-w-none">
        <Button
          icon={RotateCw}
          disabled={!selected}
          onClick={() => selected && place(rotated(selected))}
        >
          Rotate
        </Button>
        <Button icon={Shuffle} onClick={() => setFleet(randomFleet())}>
          Random
        </Button>
        <Button
          variant="primary"
          icon={Check}
          disabled={clashing.length > 0}
          className="col-span-2"
          onClick={() => leave(() => onConfirm(fleet))}
        >
          {confirmLabel}
        </Button>
        {onCancel && (
          <Button variant="ghost" className="col-span-2" onClick={() => leave(onCancel)}>
            Cancel
          </Button>
        )}
      </div>
      <ul className="flex list-disc flex-col gap-1.5 pl-4 text-sm text-muted">
        <li>Drag a ship, or select it and then a cell. Press it again to turn it.</li>
        <li>By keyboard: Tab picks a ship, the arrows move it, and R turns it.</li>
        <li>Ships may touch, but not overlap.</li>
      </ul>
    </BoardLayout>
  );
}
