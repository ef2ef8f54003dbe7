const MAX_NAME_LENGTH = 60;

/** Reads a room's name as it was typed or pasted. */
export function readRoomName(typed: string): { name: string } | { problem: string } {
  const name = typed
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ")
    .trim()
    .normalize("NFC");
  const length = Array.from(name).length;
  if (!/[^\s\p{Default_Ignorable_Code_Point}]/u.test(name)) return { problem: "Enter a name." };
  return length > MAX_NAME_LENGTH
    ? { problem: `A name can have at most ${MAX_NAME_LENGTH} characters, and this has ${length}.` }
    : { name };
}
