import { Eraser, Move, Shuffle } from "lucide-react";
import { useCallback, useState } from "react";
import type { PlayerProps } from "../games/MyGame";
import { Button } from "../ui/Button";
import { remembered } from "../ui/storage";
import { Board } from "./Board";
import { BoardLayout } from "./BoardLayout";
import { cellName } from "./cells";
import { fleetToMessages, randomFleet, type Fleet } from "./fleet";
import { FleetEditor } from "./FleetEditor";
import { PegIcon } from "./PegIcon";
import { predictMarkerBoard } from "./predictMarkerBoard";
import { Status } from "./Status";
import { Switch } from "./Switch";

/** Remembered, so that a reload does not give away a fleet that was being hunted. */
const shipsSetting = remembered("localStorage", "marker-board-ships");

const LEGEND_PEG = "inline size-4 align-text-bottom";

export function MarkerBoard({ game, pending, play }: PlayerProps) {
  const { pegs, fleet } = predictMarkerBoard(game, pending);
  const [shipsShown, setShipsShown] = useState(() => shipsSetting.read() !== "hidden");
  const [editing, setEditing] = useState(false);
  const cycle = useCallback(
    (cell: number) => play({ case: "cycle", value: { cell: cellName(cell) } }),
    [play],
  );

  function place(placed: Fleet) {
    play({ case: "placeFleet", value: { ships: fleetToMessages(placed) } });
    setEditing(false);
  }

  function showShips(shown: boolean) {
    setShipsShown(shown);
    shipsSetting.write(shown ? "shown" : "hidden");
  }

  if (editing) {
    return (
      <FleetEditor
        gameId={game.id}
        initial={shipsShown ? fleet : []}
        confirmLabel="Use this fleet"
        onConfirm={place}
        onCancel={() => setEditing(false)}
      />
    );
  }

  return (
    <BoardLayout
      board={
        <div>
          <Board
            label="Marker board"
            meaning="markers"
            pegs={pegs}
            fleet={shipsShown ? fleet : []}
            onPress={cycle}
          />
          <p className="mt-3 pl-5 text-xs leading-5 text-muted">
            A cell goes from empty to <PegIcon peg="red" className={LEGEND_PEG} />
            &nbsp;red to <PegIcon peg="white" className={LEGEND_PEG} />
            &nbsp;white. A ship is sunk while all its cells are red. The arrow keys move between
            cells.
          </p>
        </div>
      }
    >
      <Status label="Ships" fleet={fleet} pegs={pegs} />
      <Switch label="Show ships" on={shipsShown} onChange={showShips} />
      <div className="flex flex-wrap gap-2 *:grow">
        <Button icon={Eraser} onClick={() => play({ case: "reset", value: {} })}>
          Reset
        </Button>
        <Button icon={Shuffle} onClick={() => place(randomFleet())}>
          Random fleet
        </Button>
        <Button icon={Move} onClick={() => setEditing(true)}>
          Place by hand
        </Button>
      </div>
    </BoardLayout>
  );
}
