// The package's main entry is empty in a production build. This one is not, so that the gateway's
// setting decides at run time.
import { ReactQueryDevtools } from "@tanstack/react-query-devtools/production";

export default function Devtools() {
  return <ReactQueryDevtools />;
}
