import { Pencil } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { DeleteGame } from "../games/DeleteGame";
import { queueOf } from "../games/gameActions";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { readRoomName } from "./roomName";

interface RoomProps {
  roomId: string;
  name: string;
}

function RenameDialog({ roomId, name, onClose }: RoomProps & { onClose: () => void }) {
  const [typed, setTyped] = useState(name);
  const [tried, setTried] = useState(false);
  const reading = readRoomName(typed);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    setTried(true);
    if ("problem" in reading) return;
    if (reading.name !== name) queueOf(roomId).play({ case: "renameRoom", value: reading });
    onClose();
  }

  return (
    <Dialog title="Rename this room" onClose={onClose} holdsInput>
      <form className="grid gap-4" onSubmit={submit}>
        <TextField
          data-autofocus
          label="Name"
          hint="Everyone in the room sees it."
          dir="auto"
          autoComplete="off"
          value={typed}
          error={tried && "problem" in reading ? reading.problem : undefined}
          onFocus={(event) => event.currentTarget.select()}
          onChange={(event) => setTyped(event.target.value)}
        />
        <div className="flex flex-wrap justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary">
            Rename
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** The owner's buttons to rename and delete a room. */
export function RoomActions({ roomId, name, onDelete }: RoomProps & { onDelete?: () => void }) {
  const [renaming, setRenaming] = useState(false);
  return (
    <div className="flex shrink-0">
      <IconButton icon={Pencil} label="Rename room" onClick={() => setRenaming(true)} />
      <DeleteGame gameId={roomId} noun="room" onConfirm={onDelete}>
        <bdi className="font-medium wrap-anywhere text-ink">{name}</bdi> closes for everyone in it,
        and its link stops working. Payments that were made in it keep their grids.
      </DeleteGame>
      {renaming && <RenameDialog roomId={roomId} name={name} onClose={() => setRenaming(false)} />}
    </div>
  );
}
