/** The server's time less this device's, whose clock may be wrong by any amount. */
let offsetMs = 0;

/** Takes the `Date` header of an answer that no cache has kept. It has whole seconds. */
export function noteServerDate(header: string | null): void {
  const measured = Date.parse(header ?? "") + 500 - Date.now();
  // A clock that is right to the second is more exact than the header.
  if (Math.abs(measured - offsetMs) > 1000) offsetMs = measured;
}

/** As `Date.now()` would be on the server. */
export const serverNow = () => Date.now() + offsetMs;
