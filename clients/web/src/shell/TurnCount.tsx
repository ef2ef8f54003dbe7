import { useYourTurns } from "../battleship/turns/turns";
import { useTitleCount } from "../ui/title";

const MOST_SHOWN = 99;

/** How many matches wait for the visitor. It takes no room, so the navigation stays put. */
export function TurnCount() {
  const count = useYourTurns().length;
  useTitleCount(count);
  if (count === 0) return null;
  return (
    <span className="relative">
      <span className="sr-only">
        , your turn in {count} {count === 1 ? "match" : "matches"}
      </span>
      <span
        aria-hidden
        className="absolute -right-2 bottom-1.5 min-w-4 rounded-full bg-accent px-1 text-center text-[0.6875rem]/4 font-semibold text-on-accent"
      >
        {count > MOST_SHOWN ? `${MOST_SHOWN}+` : count}
      </span>
    </span>
  );
}
