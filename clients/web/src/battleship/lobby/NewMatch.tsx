import { Anchor, Globe, Radar, Sailboat, Users, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { newRequestId } from "../../api/retry";
import { Opponent } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { Button, Spinner } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Choice } from "../../ui/Choice";
import { remembered } from "../../ui/storage";
import { takeFocus } from "../../ui/takeFocus";
import { DAY, MINUTE } from "../match/clock";
import { matchCreation, useMatchStarter } from "../match/matchActions";
import { startSearch, stopSearch, useSearching } from "./search";

const COMPUTERS = [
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
];

const LIMITS = [
  { value: MINUTE, text: "A minute" },
  { value: DAY, text: "A day" },
];

const limitSetting = remembered("localStorage", "move-time-limit");

interface OptionProps {
  Icon: LucideIcon;
  name: string;
  note: string;
  busy?: boolean;
  onClick: () => void;
}

function Option({ Icon, name, note, busy, onClick }: OptionProps) {
  return (
    <button
      type="button"
      className="flex w-full items-center gap-3 rounded-xl border border-line p-2 text-left transition hover:border-accent hover:bg-sunken"
      onClick={onClick}
    >
      <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent">
        {busy ? <Spinner /> : <Icon aria-hidden className="size-5" />}
      </span>
      <span>
        <span className="block text-sm font-medium">{name}</span>
        <span className="block text-xs text-muted">{note}</span>
      </span>
    </button>
  );
}

function Searching({ onComputer }: { onComputer: () => void }) {
  return (
    <div className="flex flex-col gap-2 rounded-xl bg-accent-soft p-3 text-sm">
      <p role="status" className="flex items-center gap-2 font-medium text-accent">
        <Spinner />
        Looking for an opponent
      </p>
      <p className="text-xs">Your match opens as soon as someone else asks for one.</p>
      <Button className="px-2!" onClick={onComputer}>
        Play the computer meanwhile
      </Button>
      <Button ref={takeFocus} onClick={stopSearch}>
        Cancel
      </Button>
    </div>
  );
}

export function NewMatch() {
  const { starting, start } = useMatchStarter(matchCreation);
  const searching = useSearching();
  const [limit, setLimit] = useState(() => (Number(limitSetting.read()) === MINUTE ? MINUTE : DAY));
  const play = (opponent: Opponent, limitSeconds?: number) =>
    start({ requestId: newRequestId(), opponent, limitSeconds });

  return (
    <Card title="Play a match">
      <div className="grid grid-cols-1 gap-x-4 gap-y-2 sm:max-lg:grid-cols-2">
        <div className="flex flex-col gap-2">
          {searching ? (
            <Searching onComputer={() => play(Opponent.COMPUTER_NORMAL)} />
          ) : (
            <Option Icon={Globe} name="Play anyone" note="A minute a move" onClick={startSearch} />
          )}
          <Option
            Icon={Users}
            name="A friend"
            note="Joins by a link"
            busy={starting?.opponent === Opponent.FRIEND}
            onClick={() => play(Opponent.FRIEND, limit)}
          />
          <div className="mb-2">
            <p aria-hidden className="mb-1 text-xs text-muted">
              Time for a move with a friend
            </p>
            <Choice
              label="Time for a move with a friend"
              options={LIMITS}
              value={limit}
              onChange={(seconds) => {
                setLimit(seconds);
                limitSetting.write(String(seconds));
              }}
            />
          </div>
        </div>
        <div className="flex flex-col gap-2">
          {COMPUTERS.map(({ opponent, ...look }) => (
            <Option
              key={opponent}
              {...look}
              busy={starting?.opponent === opponent}
              onClick={() => play(opponent)}
            />
          ))}
        </div>
      </div>
    </Card>
  );
}
