import type { Stack } from "./stack.ts";

/** As if the match's last change had been that many seconds earlier. */
export const ageMatch = (stack: Stack, id: string, seconds: number) =>
  stack.postgres.query(
    `UPDATE game.games SET update_time = update_time - $2::interval, due_time = due_time - $2::interval
     WHERE id = $1`,
    [id, `${seconds} s`],
  );
