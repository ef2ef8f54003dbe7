import { isIndefinite, messageOf } from "../api/errors";
import { Spinner } from "../ui/Button";
import { Notice, WaitingNotice } from "../ui/Notice";

interface WaitingProps {
  failure: Error | null | undefined;
}

/** Stands in for something that has not loaded, and says why once there is a reason. */
export function Loading({ failure }: WaitingProps) {
  if (isIndefinite(failure)) return <WaitingNotice error={failure} />;
  if (failure) return <Notice tone="danger">{messageOf(failure)}</Notice>;
  return (
    <p className="flex items-center justify-center gap-2 py-16 text-sm text-muted">
      <Spinner />
      Loading…
    </p>
  );
}

/** Floats over the page, so that an outage never moves a board from under the pointer. */
export function Outage({ failure }: WaitingProps) {
  if (!isIndefinite(failure)) return null;
  return (
    <WaitingNotice
      error={failure}
      className="pointer-events-none fixed inset-x-3 bottom-3 z-10 mx-auto max-w-md shadow-float"
    >
      Your moves are kept, and sent as soon as it answers.
    </WaitingNotice>
  );
}
