import { Share2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useNavigate } from "react-router";
import { useWaiting } from "../api/actions";
import { newRequestId } from "../api/retry";
import { privateFeed } from "../generator/liveGrid";
import { Button } from "../ui/Button";
import { roomPath } from "./currentRoom";
import { INVITING } from "./InviteDialog";
import { madeRoom, roomCreation } from "./ownRooms";

/** Makes a room with the private grid's bias, and goes there unless the page has been left. */
export function ShareButton() {
  const navigate = useNavigate();
  const waiting = useWaiting(roomCreation).length > 0;
  const [leaving, setLeaving] = useState(false);
  useEffect(
    () =>
      madeRoom.subscribe(() => {
        setLeaving(true);
        void navigate(roomPath(madeRoom.get().id), { state: INVITING });
      }),
    [navigate],
  );
  const share = () =>
    void roomCreation.post({ requestId: newRequestId(), bias: privateFeed.store.get().bias });
  return (
    <Button icon={Share2} busy={waiting || leaving} onClick={share}>
      Share this grid
    </Button>
  );
}
