import { MyGame, type PlayerProps } from "../games/MyGame";
import { Card } from "../ui/Card";
import { Page } from "../ui/Page";
import { SequenceView } from "./GridSequence";
import { predictSequence } from "./predictSequence";

function SequencePlayer({ game, pending, play }: PlayerProps) {
  return (
    <SequenceView
      state={predictSequence(game, pending)}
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
        <MyGame kind="sequence" Player={SequencePlayer} />
      </Card>
    </Page>
  );
}
