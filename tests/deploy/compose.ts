import { output } from "../support/child.ts";
import { ROOT } from "../support/paths.ts";

export interface Service {
  build?: { context: string; dockerfile: string; target: string };
  command?: string[];
  environment?: Record<string, string>;
  ports?: { host_ip: string; target: number; published: string }[];
  volumes?: { source: string; target: string; read_only?: boolean }[];
  networks?: Record<string, null>;
  depends_on?: Record<string, { condition: string }>;
  healthcheck?: { test: string[] };
}

interface Project {
  services: Record<string, Service>;
  networks: Record<string, { ipam: { config?: { subnet: string }[] } }>;
}

/** What Compose makes of `files`, with `env` for their variables. */
export async function composeProject(files: string[], env = {}): Promise<Project> {
  const args = [...files.flatMap((file) => ["-f", `deploy/compose/${file}`]), "config"];
  const json = await output("docker-compose", [...args, "--format=json"], { cwd: ROOT, env });
  // Its output keeps dollar signs escaped, as they are in its input.
  return JSON.parse(json.replaceAll("$$", () => "$"));
}

export const composeServices = async (files: string[], env = {}) =>
  (await composeProject(files, env)).services;
