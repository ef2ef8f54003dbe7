import { useLocation } from "react-router";
import { blockage } from "../api/blockage";
import { Notice } from "../ui/Notice";
import { useStore } from "../ui/store";

/** Says why nothing arrives, when waiting will not help. */
export function BlockageNotice() {
  const { publicUrl } = useStore(blockage);
  const { pathname, search, hash } = useLocation();
  if (!publicUrl) return null;
  if (new URL(publicUrl).origin === location.origin) {
    return (
      <Notice tone="danger" title="The websocket does not get through" className="mb-5">
        The server answers, but this page cannot open its live connection. A proxy on the way is
        probably dropping the Upgrade and Connection headers of requests for /ws.
      </Notice>
    );
  }
  return (
    <Notice tone="danger" title="This is not the site’s address" className="mb-5">
      The server takes live connections only from pages at{" "}
      <a href={publicUrl + pathname + search + hash} className="underline">
        {publicUrl}
      </a>
      . If you run it and want it here, set GRIDWORKS_PUBLIC_URL to {location.origin}.
    </Notice>
  );
}
