import type { ReactNode } from "react";
import { useConfig } from "../api/config";
import { Card } from "../ui/Card";
import { BiasBox } from "./BiasBox";
import { CodeSteps } from "./CodeSteps";
import { GridLegend } from "./GridView";
import { liveFeed, useLiveGrid } from "./liveGrid";
import { LiveCode, LiveGridView, LiveStatus, PauseButton } from "./liveParts";

interface GridPanelsProps {
  /** Why this person may not change the bias. */
  biasBarred?: string;
  /** Shown opposite the bias card's title. */
  biasAside?: ReactNode;
  /** A last card, below the bias. */
  children: ReactNode;
}

/** The live grid, with its code and its bias. */
export function GridPanels({ biasBarred, biasAside, children }: GridPanelsProps) {
  const feed = useLiveGrid();
  const showSteps = useConfig()?.showSteps ?? false;
  return (
    <div className="grid gap-4 sm:gap-6 md:grid-cols-[1fr_22.5rem] md:grid-rows-[auto_auto_1fr]">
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
      <Card title="Bias" aside={biasAside}>
        <BiasBox
          {...feed}
          barred={biasBarred}
          onEnter={(reading) => liveFeed().enterBias(reading)}
          onDismiss={() => liveFeed().dismissRefusal()}
        />
      </Card>
      {children}
    </div>
  );
}
