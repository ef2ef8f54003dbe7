const FAILURES = new Map([
  ["access_denied", "The sign-in was cancelled, and nothing was shared. You can try again."],
  ["invalid_state", "That sign-in has expired, or began in another browser. Please start again."],
  ["bad_verification_code", "GitHub's one-time code has expired or was used. Please start again."],
  [
    "incorrect_client_credentials",
    "GitHub rejected this site's client ID or secret. Whoever runs the site should check GRIDWORKS_GITHUB_CLIENT_ID and GRIDWORKS_GITHUB_CLIENT_SECRET.",
  ],
  [
    "redirect_uri_mismatch",
    "The GitHub app's callback URL does not match this site. Whoever runs the site should set it to GRIDWORKS_PUBLIC_URL followed by /auth/callback.",
  ],
  ["unverified_user_email", "Verify your primary email address on GitHub, then try again."],
  ["github_unreachable", "GitHub could not be reached. Please try again in a moment."],
  ["github_error", "GitHub answered with an error. Please try again in a moment."],
  ["database_unavailable", "The database is not answering yet. Please try again in a moment."],
  ["being_deleted", "Your earlier account is still being deleted. Please try again in a moment."],
  ["busy", "The site is busy. Please try again in a moment."],
]);

/** As GitHub allows them, with room for the suffix of a managed account. */
const LOGIN = /^[\w.-]{1,50}$/;

/**
 * The reason behind a failed sign-in's code. Anyone can write a link, so the code is never shown,
 * and `login` only if it looks like one.
 */
export function failureReason(code: string, login: string | null = null): string {
  if (code === "not_allowed") {
    const account =
      login && LOGIN.test(login) ? `The GitHub account @${login}` : "That GitHub account";
    return `${account} is not allowed on this site. Ask whoever runs it to add you, or use another account.`;
  }
  return FAILURES.get(code) ?? "The sign-in did not go through. Please try again.";
}

/** Where to go once signed in: `returnTo` if it is a page of this site, or else Payments. */
export function destination(returnTo: string | null, origin: string): string {
  const url = returnTo?.startsWith("/") ? URL.parse(returnTo, origin) : null;
  // "/.//host" resolves to the path "//host", which as a link would leave the site.
  const isPage = url?.origin === origin && !/^\/(\/|login\b|auth\/)/i.test(url.pathname);
  return isPage ? url.pathname + url.search : "/payments";
}
