import { readdirSync, readFileSync } from "node:fs";

/** What a process has used, by the kernel's count: fair even when the machine is busy. */
export function usage(pid: number) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const field = (name: string) => Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1]);
  // The fields after the command's name, which may hold spaces. Times are in hundredths.
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
  return {
    cpuSeconds: (Number(stat[11]) + Number(stat[12])) / 100,
    residentBytes: field("VmRSS") * 1024,
    peakResidentBytes: field("VmHWM") * 1024,
    threads: field("Threads"),
  };
}

export const openDescriptors = (pid: number) => readdirSync(`/proc/${pid}/fd`).length;
