import { expect, test } from "vitest";
import { destination, failureReason } from "../../../../clients/web/src/account/signIn";

const ORIGIN = "http://127.0.0.1:8080";

test.each(["/", "/sequence", "/battleship/abc?x=1"])("signing in returns to %s", (path) => {
  expect(destination(path, ORIGIN)).toBe(path);
});

test.each([
  null,
  "",
  "//other.invalid",
  "/\\other.invalid",
  "/\t/other.invalid",
  "/.//other.invalid",
  "https://other.invalid",
  "javascript:1",
  "/login",
  "/auth/login",
])("signing in does not return to %j", (returnTo) => {
  expect(destination(returnTo, ORIGIN)).toBe("/payments");
});

test("each of the gateway's failures has a reason of its own", () => {
  const codes = [
    "access_denied",
    "invalid_state",
    "bad_verification_code",
    "incorrect_client_credentials",
    "redirect_uri_mismatch",
    "unverified_user_email",
    "github_unreachable",
    "github_error",
    "database_unavailable",
    "any other",
  ];
  expect(new Set(codes.map(failureReason)).size).toBe(codes.length);
});

test("an unknown code is not repeated", () => {
  expect(failureReason("call this number")).toBe(failureReason("constructor"));
});
