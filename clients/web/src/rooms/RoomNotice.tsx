import { Link } from "react-router";
import { useLiveGrid } from "../generator/liveGrid";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { leaveRoom, roomPath } from "./currentRoom";

/** Tells the payments page which room its grid is from. Nothing for the private grid. */
export function RoomNotice() {
  const { room } = useLiveGrid();
  if (!room) return null;
  const name = <bdi className="font-semibold">{room.name || "that you opened"}</bdi>;
  return (
    <Notice tone={room.missing ? "warning" : "info"}>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        {room.missing ? (
          <p>The room {name} is gone, so there is no grid to save a payment with.</p>
        ) : (
          <p>
            New payments keep the grid of the room{" "}
            <Link to={roomPath(room.id)} className="underline">
              {name}
            </Link>
            .
          </p>
        )}
        <Button className="text-ink md:-my-2.5 md:-mr-2.5" onClick={leaveRoom}>
          Use my private grid
        </Button>
      </div>
    </Notice>
  );
}
