import type { DescMethod } from "@bufbuild/protobuf";
import { Earlier, type Step } from "./examples";

/** The answer of /api/grpc.json: where grpcurl finds each service. */
export interface GrpcAddresses {
  /** Whether that is the site's own host, and not a port that only the server reaches. */
  public: boolean;
  tls: boolean;
  addresses: Record<string, string>;
}

export interface Site {
  url: string;
  usersOnly: boolean;
  grpc: GrpcAddresses;
  methods: DescMethod[];
}

type Line = (site: Site, method: DescMethod, body: string) => string;

const NEXT = " \\\n  ";
const pathOf = (method: DescMethod) => `${method.parent.typeName}/${method.name}`;
const needsUser = (site: Site, method: DescMethod) =>
  site.usersOnly || method.parent.name !== "GridService";
const bearer = (variable: string) => `-H "authorization: Bearer $${variable}"`;

const curlLine: Line = (site, method, body) => {
  const target = [
    `'${site.url}/api/${pathOf(method)}'`,
    ...(needsUser(site, method) ? [bearer("KEY")] : []),
  ].join(NEXT);
  if (method.methodKind === "unary") {
    return `curl -sS ${target}${NEXT}-H 'content-type: application/json' -d ${body}`;
  }
  // A stream's request follows a zero byte and four bytes of its length.
  const envelope = String.raw`printf "\0\0\0\0\\$(printf %o ${"$"}{#body})%s" "$body"`;
  const options = "-H 'content-type: application/connect+json' --data-binary @- -o -";
  return `body=${body}\n${envelope} |\n  curl -sSN ${target}${NEXT}${options}`;
};

const grpcurlLine: Line = (site, method, body) => {
  const { grpc } = site;
  const ownAuthority = grpc.public ? [] : ['-cacert "$CA_FILE"'];
  const options = [
    ...(grpc.tls ? ownAuthority : ["-plaintext"]),
    ...(needsUser(site, method) ? [bearer("token")] : []),
    `-d ${body}`,
  ];
  return `grpcurl ${options.join(" ")}${NEXT}'${grpc.addresses[method.parent.typeName] ?? ""}' ${pathOf(method)}`;
};

/** The lines for `step`, after those of the steps that it builds on. */
function linesFor(site: Site, step: Step, line: Line): string[] {
  const lines: string[] = [];
  const members = Object.entries(step.request).map(([name, value]) => {
    if (!(value instanceof Earlier)) return `"${name}": ${JSON.stringify(value)}`;
    const before = linesFor(site, value.step, line);
    const call = before.pop() ?? "";
    lines.push(...before, `${value.variable}=$(${call} | jq -c ${value.path})`);
    return `"${name}": '"$${value.variable}"'`;
  });
  const method = site.methods.find(({ name }) => name === step.method);
  if (!method) throw new Error(`The site has no method ${step.method}.`);
  return [...lines, line(site, method, `'{${members.join(", ")}}'`)];
}

/** A script for a POSIX shell in which KEY is set. */
export function curlScript(site: Site, step: Step): string {
  return linesFor(site, step, curlLine).join("\n");
}

/** The same with grpcurl, for which the key is first traded for a token. */
export function grpcurlScript(site: Site, step: Step): string {
  const script = linesFor(site, step, grpcurlLine).join("\n");
  const trade = `token=$(curl -sS -X POST '${site.url}/auth/token'${NEXT}${bearer("KEY")} | jq -r .token)`;
  return script.includes("$token") ? `${trade}\n${script}` : script;
}
