import { fromJson, toJson, type JsonValue } from "@bufbuild/protobuf";
import { GridSchema, type Grid } from "../gen/gridworks/grid/v1/grid_pb.js";
import { remembered } from "../ui/storage";

interface Settings {
  bias?: string;
  roomId?: string;
  roomName?: string;
  /** Present exactly while paused. */
  pausedGrid?: Grid;
}

const textOf = (value?: JsonValue) => (typeof value === "string" ? value : undefined);

/** Kept per tab, as a stream is. They last through a reload and through the trip to GitHub. */
export function savedSettings(name: string) {
  const saved = remembered("sessionStorage", name);
  return {
    write({ pausedGrid, ...rest }: Settings): void {
      saved.write(
        JSON.stringify({ ...rest, pausedGrid: pausedGrid && toJson(GridSchema, pausedGrid) }),
      );
    },
    read(): Settings {
      try {
        const json = JSON.parse(saved.read() ?? "{}") as Record<string, JsonValue>;
        return {
          bias: textOf(json.bias),
          roomId: textOf(json.roomId),
          roomName: textOf(json.roomName),
          pausedGrid: json.pausedGrid ? fromJson(GridSchema, json.pausedGrid) : undefined,
        };
      } catch {
        return {};
      }
    },
  };
}
