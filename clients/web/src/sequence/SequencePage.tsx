import { MyGame, type PlayerProps } from "../games/MyGame";
import type { Game } from "../gen/gridworks/game/v1/game_pb.js";
import { Card } from "../ui/Card";
import { Page } from "../ui/Page";
import { SequenceView } from "./GridSequence";
import { predictSequence } from "./predictSequence";
import { useReversal } from "./useReversal";

const summarize = (game: Game) => `${predictSequence(game, []).selected.size} of 8 squares on`;

function SequencePlayer({ game, pending, play }: PlayerProps) {
  const state = useReversal(predictSequence(game, pending));
  return (
    <SequenceView
      state={state}
      onToggle={(position) => play({ case: "toggle", value: { square: position + 1 } })}
      onReset={() => play({ case: "reset", value: {} })}
    />
  );
}

export default function SequencePage() {
  return (
    <Page
      title="Sequence"
      lead="Turn on all eight squares in any order, and they turn off again in reverse."
    >
      <Card className="sm:py-12">
        <MyGame kind="sequence" Player={SequencePlayer} summarize={summarize} />
      </Card>
    </Page>
  );
}
