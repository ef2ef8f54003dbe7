import { Anchor, Radar, Sailboat, Users } from "lucide-react";
import { newRequestId } from "../../api/retry";
import { Opponent } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { Spinner } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { matchCreation, useMatchStarter } from "./matchActions";

const CHOICES = [
  {
    opponent: Opponent.COMPUTER_EASY,
    Icon: Sailboat,
    name: "Easy computer",
    note: "Fires at random",
  },
  {
    opponent: Opponent.COMPUTER_NORMAL,
    Icon: Anchor,
    name: "Normal computer",
    note: "Follows up its hits",
  },
  { opponent: Opponent.COMPUTER_HARD, Icon: Radar, name: "Hard computer", note: "Plays the odds" },
  { opponent: Opponent.FRIEND, Icon: Users, name: "A friend", note: "Joins by a link" },
];

export function NewMatch() {
  const { starting, start } = useMatchStarter(matchCreation);
  return (
    <Card title="Play a match">
      <div className="grid gap-2 sm:max-lg:grid-cols-2">
        {CHOICES.map(({ opponent, Icon, name, note }) => (
          <button
            key={opponent}
            type="button"
            className="flex items-center gap-3 rounded-xl border border-line p-2.5 text-left transition hover:border-accent hover:bg-sunken"
            onClick={() => start({ requestId: newRequestId(), opponent })}
          >
            <span className="grid size-10 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent">
              {starting?.opponent === opponent ? (
                <Spinner />
              ) : (
                <Icon aria-hidden className="size-5" />
              )}
            </span>
            <span>
              <span className="block text-sm font-medium">{name}</span>
              <span className="block text-xs text-muted">{note}</span>
            </span>
          </button>
        ))}
      </div>
    </Card>
  );
}
