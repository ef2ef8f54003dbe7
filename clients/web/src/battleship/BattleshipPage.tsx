import clsx from "clsx";
import { Link } from "react-router";
import { MyGame } from "../games/MyGame";
import { buttonClass } from "../ui/Button";
import { Card } from "../ui/Card";
import { Page } from "../ui/Page";
import { MatchList } from "./lobby/MatchList";
import { NewMatch } from "./lobby/NewMatch";
import { Record } from "./lobby/Record";
import { MarkerBoard, summarizeBoard } from "./MarkerBoard";
import { useYourTurns } from "./turns/turns";

const COLUMNS = "grid grid-cols-1 items-start gap-4 sm:gap-6 lg:grid-cols-[minmax(0,1fr)_16rem]";

/** Points past the marker board, which fills the first screen. */
function Shortcut() {
  const waiting = useYourTurns();
  const [only] = waiting.length === 1 ? waiting : [];
  if (waiting.length === 0) {
    return (
      <Link to="#play" className={clsx(buttonClass("primary"), "lg:hidden")}>
        Play a match
      </Link>
    );
  }
  return (
    <Link to={only ? `/battleship/${only}` : "#matches"} className={buttonClass("primary")}>
      {only ? "A match is" : `${waiting.length} matches are`} waiting for you
    </Link>
  );
}

export default function BattleshipPage() {
  return (
    <Page
      title="Battleship"
      lead="Keep score on the marker board, or play anyone, a friend or the computer."
      actions={<Shortcut />}
    >
      <div className={COLUMNS}>
        <Card title="Marker board">
          <MyGame kind="markerBoard" Player={MarkerBoard} summarize={summarizeBoard} />
        </Card>
        <div id="play" className="scroll-mt-4">
          <NewMatch />
        </div>
      </div>
      <div id="matches" className={clsx(COLUMNS, "scroll-mt-4")}>
        <MatchList />
        <Record />
      </div>
    </Page>
  );
}
