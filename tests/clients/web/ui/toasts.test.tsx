import { act, render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { toast, Toasts } from "../../../../clients/web/src/ui/toasts";

test("a failure is told once, and good news does not push it out", () => {
  render(<Toasts />);
  act(() => {
    for (const text of ["Refused.", "Refused."]) toast(text, { tone: "danger" });
    for (const text of "abcde") toast(text);
  });
  expect(screen.getByLabelText("Notifications").textContent).toBe("Refused.cde");
});
