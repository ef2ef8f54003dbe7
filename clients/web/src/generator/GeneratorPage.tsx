import { useConfig } from "../api/config";
import { Card } from "../ui/Card";
import { Page } from "../ui/Page";
import { BiasBox } from "./BiasBox";
import { CodeSteps } from "./CodeSteps";
import { GridLegend } from "./GridView";
import { liveGrid, useLiveGrid } from "./liveGrid";
import { LiveCode, LiveGridView, LiveStatus, PauseButton } from "./liveParts";

export default function GeneratorPage() {
  const feed = useLiveGrid();
  const showSteps = useConfig()?.showSteps ?? false;
  return (
    <Page title="Generator" lead="A new grid every two seconds, and the code that it gives.">
      <div className="grid gap-4 sm:gap-6 md:grid-cols-[1fr_22rem] md:grid-rows-[auto_auto_1fr]">
        <Card title="Code" aside={<LiveStatus />} className="md:col-start-2">
          <div className="flex flex-wrap items-end justify-between gap-3">
            <LiveCode />
            <PauseButton />
          </div>
          {showSteps && (
            <div className="mt-4 border-t border-line pt-3">
              <CodeSteps grid={feed.grid} />
            </div>
          )}
        </Card>
        <Card className="max-sm:p-2 sm:pb-4 md:col-start-1 md:row-span-3 md:row-start-1">
          <LiveGridView markCode={showSteps} />
          <GridLegend grid={feed.grid} markCode={showSteps} />
        </Card>
        <Card title="Bias">
          <BiasBox
            {...feed}
            onEnter={(reading) => liveGrid.enterBias(reading)}
            onDismiss={() => liveGrid.dismissRefusal()}
          />
        </Card>
        {!showSteps && (
          <Card title="How the code is made">
            <p className="text-sm text-muted">
              The clock’s seconds pick two cells: 36 picks row 3, column 6 and then row 6, column 3.
              Each digit counts that cell’s character in the whole grid. A count above 9 is divided
              until it fits.
            </p>
          </Card>
        )}
      </div>
    </Page>
  );
}
