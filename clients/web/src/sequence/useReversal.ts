import { useEffect, useState } from "react";
import { revertOne, STEP_MS, type SequenceState } from "./GridSequence";

/**
 * Runs a reversal by the page's own clock, so that it starts at the eighth click however slow the
 * link is. Where the service's reversal is further on, that one shows.
 */
export function useReversal(state: SequenceState): SequenceState {
  const reversal = state.isReverting ? state.sequence.join() : undefined;
  const [own, setOwn] = useState({ reversal, squaresLeft: state.selected.size });
  if (own.reversal !== reversal) setOwn({ reversal, squaresLeft: state.selected.size });

  const running = own.reversal !== undefined && own.squaresLeft > 0;
  useEffect(() => {
    if (!running) return;
    const step = () => setOwn((before) => ({ ...before, squaresLeft: before.squaresLeft - 1 }));
    const timer = setInterval(step, STEP_MS);
    return () => clearInterval(timer);
  }, [running, own.reversal]);

  let shown = state;
  while (shown.isReverting && shown.selected.size > own.squaresLeft) shown = revertOne(shown);
  return shown;
}
