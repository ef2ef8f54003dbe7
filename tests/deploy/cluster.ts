import { generateKeyPairSync, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import path from "node:path";

import { Child, output } from "../support/child.ts";
import { BIN, makeScratch, ROOT } from "../support/paths.ts";
import { reservePorts } from "../support/ports.ts";
import { until } from "../support/waiting.ts";

/** A real Kubernetes API server on loopback. It has no nodes, so it validates but runs nothing. */
export async function startCluster() {
  const directory = makeScratch();
  const { port, release } = await reservePorts();
  const write = (name: string, content: string) => {
    writeFileSync(path.join(directory, name), content);
    return path.join(directory, name);
  };
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const key = write("key.pem", privateKey.export({ type: "pkcs1", format: "pem" }) as string);
  const [client, peer] = [1, 2].map((offset) => `http://127.0.0.1:${port + offset}`);

  const etcd = new Child("etcd", [
    `--data-dir=${directory}/etcd`,
    `--listen-client-urls=${client}`,
    `--advertise-client-urls=${client}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
  ]);
  const server = new Child("kube-apiserver", [
    `--etcd-servers=${client}`,
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    `--secure-port=${port}`,
    "--endpoint-reconciler-type=none",
    `--cert-dir=${directory}`,
    `--token-auth-file=${write("tokens.csv", `${token},admin,admin,system:masters\n`)}`,
    "--service-account-issuer=gridworks-check",
    `--service-account-key-file=${key}`,
    `--service-account-signing-key-file=${key}`,
  ]);
  const cluster = {
    server: `https://127.0.0.1:${port}`,
    "certificate-authority": `${directory}/apiserver.crt`,
  };
  const config = {
    clusters: [{ name: "check", cluster }],
    users: [{ name: "admin", user: { token } }],
    contexts: [{ name: "check", context: { cluster: "check", user: "admin" } }],
    "current-context": "check",
  };
  const env = {
    HOME: directory,
    KUBECONFIG: write("kubeconfig", JSON.stringify(config)),
    PATH: `${BIN}:${process.env.PATH}`,
  };
  /** Runs a script from the root of the checkout, with kubectl bound to this server. */
  const shell = (script: string) =>
    output("bash", ["-euo", "pipefail", "-c", script], { cwd: ROOT, env });

  await until("the API server", () => server.exit ?? shell("kubectl get --raw /readyz"));
  if (server.exit) throw new Error(`kube-apiserver ended:\n${server.stderr}\n${etcd.stderr}`);
  const stop = async () => {
    await Promise.all([server.stop("SIGKILL"), etcd.stop("SIGKILL")]);
    release();
  };
  return { shell, stop };
}
