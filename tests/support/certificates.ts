import path from "node:path";

import { output } from "./child.ts";
import { makeScratch } from "./paths.ts";

/** A certificate authority that lasts one test run. Everything is returned as a file's path. */
export async function newAuthority() {
  const directory = makeScratch();
  let issued = 0;
  const make = async (name: string, ...options: string[]) => {
    const [cert, key] = [path.join(directory, `${name}.crt`), path.join(directory, `${name}.key`)];
    await output("openssl", [
      ..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2".split(" "),
      ...["-subj", `/CN=${path.basename(directory)} ${name}`, "-out", cert, "-keyout", key],
      ...options,
    ]);
    return { cert, key };
  };
  const authority = await make("authority");
  return {
    ca: authority.cert,
    /** `names` is a subjectAltName, such as "IP:127.0.0.1,DNS:localhost". */
    issue: (names: string) =>
      make(
        `leaf-${issued++}`,
        ...["-CA", authority.cert, "-CAkey", authority.key],
        ...["-addext", `subjectAltName=${names}`, "-addext", "basicConstraints=CA:FALSE"],
      ),
  };
}
