import {
  fromJson,
  toJson,
  type DescMessage,
  type JsonValue,
  type MessageShape,
} from "@bufbuild/protobuf";
import { remembered } from "../ui/storage";

/** A list of messages that survives a reload of this tab. One that cannot be read is empty. */
export function rememberedMessages<Schema extends DescMessage>(schema: Schema, name: string) {
  const text = remembered("sessionStorage", name);
  return {
    read(): MessageShape<Schema>[] {
      try {
        return (JSON.parse(text.read() ?? "[]") as JsonValue[]).map((json) =>
          fromJson(schema, json),
        );
      } catch {
        return [];
      }
    },
    write(messages: readonly MessageShape<Schema>[]): void {
      text.write(JSON.stringify(messages.map((message) => toJson(schema, message))));
    },
  };
}
