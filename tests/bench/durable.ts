import type { ProgramName, Settings } from "../support/program.ts";
import { Stack } from "../support/stack.ts";

/** On a PostgreSQL with its default settings, where a commit waits for the disk. */
export async function durableStack(name: ProgramName, settings?: Settings): Promise<Stack> {
  const stack = await Stack.start({
    programs: ["grid", name],
    settings,
    database: false,
    prepare({ postgres }) {
      postgres.useFaultyDisk();
      return postgres.start();
    },
  });
  await stack.databaseReady();
  return stack;
}
