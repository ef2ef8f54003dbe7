import path from "node:path";

import { beforeAll, expect, test } from "vitest";

import { output } from "../support/child.ts";
import { makeScratch, ROOT } from "../support/paths.ts";

const clone = makeScratch();
const git = async (cwd: string, ...args: string[]) =>
  (await output("git", args, { cwd, env: { HOME: process.env.HOME } })).trim().split("\n");

// The last commit, as Git for Windows clones it by default.
beforeAll(() =>
  git(ROOT, "clone", "-c", "core.autocrlf=true", "-c", "core.symlinks=false", ".", clone),
);

test("a Windows clone has the committed line ends, and its scripts run", async () => {
  const files = await git(clone, "ls-files", "--eol");
  expect(files.filter((line) => !/^i\/(\S+) +w\/\1 /.test(line))).toEqual([]);
  expect(await output(path.join(clone, "dev"), ["help"])).toContain("Usage: ./dev");
});

test("Windows can hold every file: no links, reserved names or names alike but for case", async () => {
  const modes = await git(clone, "ls-files", "--stage");
  expect(modes.filter((line) => line.startsWith("120000"))).toEqual([]);
  const names = (await git(clone, "ls-files")).map((name) => name.toLowerCase());
  const reserved = /[<>:"\\|?*]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)/;
  expect(names.filter((name, at) => reserved.test(name) || names.indexOf(name) < at)).toEqual([]);
});
