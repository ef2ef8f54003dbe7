import { fromJson, toJson, type JsonValue } from "@bufbuild/protobuf";
import { GridSchema, type Grid } from "../gen/gridworks/grid/v1/grid_pb.js";
import { remembered } from "../ui/storage";

export interface Settings {
  bias: string;
  /** Present exactly while paused. */
  pausedGrid?: Grid;
}

/** Kept per tab, as the stream is. It lasts through a reload and through the trip to GitHub. */
const saved = remembered("sessionStorage", "generator");

export function saveSettings({ bias, pausedGrid }: Settings): void {
  saved.write(JSON.stringify({ bias, pausedGrid: pausedGrid && toJson(GridSchema, pausedGrid) }));
}

export function loadSettings(): Settings {
  try {
    const { bias, pausedGrid } = JSON.parse(saved.read() ?? "{}") as Record<string, JsonValue>;
    return {
      bias: typeof bias === "string" ? bias : "",
      pausedGrid: pausedGrid ? fromJson(GridSchema, pausedGrid) : undefined,
    };
  } catch {
    return { bias: "" };
  }
}
