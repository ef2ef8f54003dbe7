import { expect, test } from "vitest";
import { checkDraft } from "../../../../clients/web/src/payments/draft";

const named = (name: string) => checkDraft({ name, amount: "5", currencyCode: "EUR" });

test("a name is trimmed and composed", () => {
  expect(named(" Cafe\u0301 ").fields).toEqual({
    name: "Café",
    amount: "5.00",
    currencyCode: "EUR",
  });
});

test("a name's length counts characters, not UTF-16 units", () => {
  expect(named("😀".repeat(200)).nameProblem).toBeUndefined();
  expect(named("😀".repeat(201)).nameProblem).toContain("201");
});

test.each(["", "  ", "a\tb", "a\0b"])(
  "the name %j is refused, and the amount still read",
  (name) => {
    expect(named(name)).toEqual({ nameProblem: expect.any(String), amount: "5.00" });
  },
);
