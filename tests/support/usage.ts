import { globSync, readFileSync } from "node:fs";

/** A process's memory and threads. */
export function usage(pid: number) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const field = (name: string) => Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1]);
  return {
    residentBytes: field("VmRSS") * 1024,
    peakResidentBytes: field("VmHWM") * 1024,
    threads: field("Threads"),
  };
}

/** The CPU time of all of a process's threads. */
export function cpuSeconds(pid: number): number {
  const nanoseconds = globSync(`/proc/${pid}/task/*/schedstat`).map((file) =>
    parseInt(readFileSync(file, "utf8")),
  );
  return nanoseconds.reduce((sum, part) => sum + part) / 1e9;
}
