import { timestampDate } from "@bufbuild/protobuf/wkt";
import clsx from "clsx";
import { Pause, Play } from "lucide-react";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import type { Tone } from "../ui/tone";
import { TraceId } from "../ui/TraceId";
import type { FeedStatus } from "./GridFeed";
import { GridView } from "./GridView";
import { liveGrid, useLiveGrid } from "./liveGrid";

const STATUSES: Record<FeedStatus, [string, Tone]> = {
  connecting: ["Connecting", "neutral"],
  live: ["Live", "success"],
  paused: ["Paused", "info"],
  resuming: ["Resuming", "neutral"],
  reconnecting: ["Reconnecting", "warning"],
};

export function LiveStatus() {
  const { status } = useLiveGrid();
  const [label, tone] = STATUSES[status];
  return (
    <Badge role="status" aria-label="Stream" tone={tone}>
      <span
        className={clsx("size-2 rounded-full bg-current", status === "live" && "animate-pulse")}
      />
      {label}
    </Badge>
  );
}

/** The current code, and the server's time when its grid was made. */
export function LiveCode({ className }: { className?: string }) {
  const { grid, status, failure } = useLiveGrid();
  const time = grid?.generateTime && timestampDate(grid.generateTime);
  return (
    <div className={className}>
      <p
        data-testid="code"
        className={clsx(
          "font-mono text-7xl leading-none font-bold",
          (!grid || status === "reconnecting") && "text-muted",
        )}
      >
        {grid?.code ?? "––"}
      </p>
      <p className="mt-2 text-sm text-muted">
        Server time{" "}
        <span className="whitespace-nowrap">
          <time dateTime={time?.toISOString()} className="font-mono text-ink">
            {time?.toISOString().slice(11, 19) ?? "––:––:––"}
          </time>{" "}
          UTC
        </span>
      </p>
      {failure && <TraceId error={failure} />}
    </div>
  );
}

export function LiveGridView({ markCode }: { markCode?: boolean }) {
  const { grid, status } = useLiveGrid();
  return (
    <GridView
      label="Current grid"
      grid={grid}
      markCode={markCode}
      stale={status === "reconnecting"}
    />
  );
}

export function PauseButton({ className }: { className?: string }) {
  const { grid, paused } = useLiveGrid();
  return (
    <Button
      variant={paused ? "primary" : "secondary"}
      icon={paused ? Play : Pause}
      disabled={!grid}
      data-repeats
      className={clsx("min-w-28", className)}
      onClick={() => liveGrid.setPaused(!paused)}
    >
      {paused ? "Resume" : "Pause"}
    </Button>
  );
}
