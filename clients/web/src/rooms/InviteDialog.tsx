import { CopyField } from "../ui/CopyField";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { QrCode } from "../ui/QrCode";
import { roomLink } from "./currentRoom";

/** The state of a visit to a room's page that shows this dialog. */
export const INVITING = "inviting";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function InviteDialog({ roomId, onClose }: { roomId: string; onClose: () => void }) {
  const link = roomLink(roomId);
  return (
    <Dialog title="Invite to this room" onClose={onClose}>
      <div className="grid gap-4">
        <p className="text-sm text-muted">
          Whoever opens this link sees the same grid and code as you, at the same moment.
        </p>
        <QrCode
          value={link}
          label="QR code of the room’s link"
          className="mx-auto w-52 max-w-full"
        />
        <CopyField label="Room link" text={link} />
        {LOOPBACK.test(location.hostname) && (
          <Notice tone="neutral">This site’s address works only on this computer.</Notice>
        )}
      </div>
    </Dialog>
  );
}
