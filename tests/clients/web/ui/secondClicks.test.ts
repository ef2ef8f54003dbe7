import { expect, onTestFinished, test } from "vitest";
import { ignoreSecondClicks } from "../../../../clients/web/src/ui/secondClicks";

const BUTTON = "<button></button>";
const CELL = "<button data-repeats></button>";

/** Clicks what `html` describes, and returns whether the click reached it. */
function click(html: string, { timeStamp = 0, ...init }): boolean {
  document.body.innerHTML = html;
  let reached = false;
  document.body.firstChild!.addEventListener("click", () => (reached = true));
  const event = new PointerEvent("click", { detail: 1, bubbles: true, ...init });
  document.body.firstChild!.dispatchEvent(
    Object.defineProperty(event, "timeStamp", { value: timeStamp }),
  );
  return reached;
}

test.each([
  ["150 ms later", BUTTON, BUTTON, { timeStamp: 150 }, false],
  ["that the system calls double", BUTTON, BUTTON, { timeStamp: 900, detail: 2 }, false],
  ["by a finger that slipped", BUTTON, BUTTON, { clientX: 20, pointerType: "touch" }, false],
  ["on a cell that took a button's place", BUTTON, CELL, {}, false],
  ["on a button that took a cell's place", CELL, BUTTON, {}, false],
  ["half a second later", BUTTON, BUTTON, { timeStamp: 500 }, true],
  ["somewhere else", BUTTON, BUTTON, { clientX: 20 }, true],
  ["by the keyboard", BUTTON, BUTTON, { detail: 0 }, true],
  ["on the same cell", CELL, CELL, { detail: 2 }, true],
])("a second click %s", (_how, first, second, init, counts) => {
  onTestFinished(ignoreSecondClicks());
  expect([click(first, {}), click(second, init)]).toEqual([true, counts]);
});
