import { output } from "../support/child.ts";
import { ROOT } from "../support/paths.ts";

export interface Service {
  build?: { context: string; dockerfile: string; target: string };
  command?: string[];
  environment?: Record<string, string>;
  ports?: { host_ip: string; target: number; published: string }[];
  volumes?: { source: string; target: string; read_only?: boolean }[];
  depends_on?: Record<string, { condition: string }>;
  healthcheck?: { test: string[] };
}

/** The services as Compose understands `files`, with `env` for their variables. */
export async function composeServices(files: string[], env = {}): Promise<Record<string, Service>> {
  const args = [...files.flatMap((file) => ["-f", `deploy/compose/${file}`]), "config"];
  const json = await output("docker-compose", [...args, "--format=json"], { cwd: ROOT, env });
  // Its output keeps dollar signs escaped, as they are in its input.
  return JSON.parse(json.replaceAll("$$", () => "$")).services;
}
