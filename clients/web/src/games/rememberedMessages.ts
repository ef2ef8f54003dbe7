import {
  fromJson,
  toJson,
  type DescMessage,
  type JsonValue,
  type MessageShape,
} from "@bufbuild/protobuf";
import { useState } from "react";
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
      const list = messages.map((message) => toJson(schema, message));
      text.write(list.length > 0 ? JSON.stringify(list) : null);
    },
  };
}

/** Such a list as a component's state. Key the component by `name`. */
export function useRememberedMessages<Schema extends DescMessage>(schema: Schema, name: string) {
  const memory = rememberedMessages(schema, name);
  const [messages, setMessages] = useState(() => memory.read());
  function remember(next: MessageShape<Schema>[]): void {
    memory.write(next);
    setMessages(next);
  }
  return [messages, remember] as const;
}
