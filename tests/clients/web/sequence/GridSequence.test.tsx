import { act, fireEvent, render, screen } from "@testing-library/react";
import { StrictMode } from "react";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import GridSequence, {
  INITIAL_STATE,
  toggle,
} from "../../../../clients/web/src/sequence/GridSequence";
import { cases } from "../../../services/game/rules/sequence_cases.json";

const ALL = [1, 4, 8, 3, 9, 2, 7, 6];

const square = (label: number) => screen.queryByTitle<HTMLButtonElement>(`Square ${label}`);
const press = (label: number) => fireEvent.click(square(label)!);
const reset = () => fireEvent.click(screen.getByText("Reset"));
const wait = (ms: number) => act(() => vi.advanceTimersByTime(ms));
const status = () => screen.getByRole("status").textContent;

function shown() {
  return {
    selected: ALL.filter((label) => square(label)!.getAttribute("aria-pressed") === "true").sort(),
    order: status().split("Sequence: ")[1]!.match(/\d/g)?.map(Number) ?? [],
    reverting: ALL.every((label) => square(label)!.disabled),
  };
}

let view: ReturnType<typeof render>;

beforeEach(() => {
  vi.useFakeTimers();
  view = render(<GridSequence />, { wrapper: StrictMode });
});

afterEach(() => vi.useRealTimers());

describe("the cases shared with the service", () => {
  test.each(cases)("$name", ({ steps }) => {
    for (const step of steps) {
      const before = shown();
      if (step.refused === "no_such_square") {
        expect(square(step.toggle)).toBeNull();
        expect(toggle(INITIAL_STATE, step.toggle - 1)).toBe(INITIAL_STATE);
      } else if ("toggle" in step) {
        press(step.toggle);
        if (step.refused) expect(shown()).toEqual({ ...before, reverting: true });
        else expect(shown()).not.toEqual(before);
      } else if ("reset" in step) {
        reset();
      } else {
        wait(step.waitMs);
      }
      if (step.expect) expect(shown()).toEqual(step.expect);
    }
  });
});

test("the rules refuse a toggle during the reversal, whatever the view allows", () => {
  const full = ALL.map((label) => label - 1).reduce(toggle, INITIAL_STATE);
  expect(toggle(full, 0)).toBe(full);
});

test("the status line counts the squares that are on and lists every selection", () => {
  expect(status()).toBe("Selected: 0/8 | Sequence: none");
  [1, 4].forEach(press);
  expect(status()).toBe("Selected: 2/8 | Sequence: 1 → 4");
  press(1);
  expect(status()).toBe("Selected: 1/8 | Sequence: 1 → 4");
});

test.each([
  ["Reset", reset],
  ["unmounting", () => view.unmount()],
  ["the last step", () => wait(1300)],
])("%s leaves no timer behind", (_name, end) => {
  ALL.forEach(press);
  wait(300);
  expect(vi.getTimerCount()).toBe(1);
  end();
  // Moving the focus makes jsdom queue an event of its own.
  wait(1);
  expect(vi.getTimerCount()).toBe(0);
});
