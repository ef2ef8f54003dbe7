import { MyGame } from "../games/MyGame";
import { Card } from "../ui/Card";
import { Page } from "../ui/Page";
import { MarkerBoard } from "./MarkerBoard";
import { MatchList } from "./match/MatchList";
import { NewMatch } from "./match/NewMatch";

export default function BattleshipPage() {
  return (
    <Page
      title="Battleship"
      lead="Keep score on the marker board, or play the computer or a friend."
    >
      <div className="grid items-start gap-4 sm:gap-6 lg:grid-cols-[minmax(0,1fr)_16rem]">
        <Card title="Marker board">
          <MyGame kind="markerBoard" Player={MarkerBoard} />
        </Card>
        <NewMatch />
      </div>
      <MatchList />
    </Page>
  );
}
