import clsx from "clsx";
import { Link } from "react-router";
import { MyGame } from "../games/MyGame";
import { buttonClass } from "../ui/Button";
import { Card } from "../ui/Card";
import { Page } from "../ui/Page";
import { MarkerBoard, summarizeBoard } from "./MarkerBoard";
import { MatchList } from "./match/MatchList";
import { awaitsViewer } from "./match/matchView";
import { NewMatch } from "./match/NewMatch";
import { useMatches, type Matches } from "./match/useMatches";

/** Points past the marker board, which fills the first screen. */
function Shortcut({ games = [] }: Matches) {
  const waiting = games.filter(({ state }) => state.case === "match" && awaitsViewer(state.value));
  const [only] = waiting.length === 1 ? waiting : [];
  if (waiting.length === 0) {
    return (
      <Link to="#play" className={clsx(buttonClass("primary"), "lg:hidden")}>
        Play a match
      </Link>
    );
  }
  return (
    <Link to={only ? `/battleship/${only.id}` : "#matches"} className={buttonClass("primary")}>
      {only ? "A match is" : `${waiting.length} matches are`} waiting for you
    </Link>
  );
}

export default function BattleshipPage() {
  const matches = useMatches();
  return (
    <Page
      title="Battleship"
      lead="Keep score on the marker board, or play the computer or a friend."
      actions={<Shortcut {...matches} />}
    >
      <div className="grid grid-cols-1 items-start gap-4 sm:gap-6 lg:grid-cols-[minmax(0,1fr)_16rem]">
        <Card title="Marker board">
          <MyGame kind="markerBoard" Player={MarkerBoard} summarize={summarizeBoard} />
        </Card>
        <div id="play" className="scroll-mt-4">
          <NewMatch />
        </div>
      </div>
      <div id="matches" className="scroll-mt-4">
        <MatchList {...matches} />
      </div>
    </Page>
  );
}
