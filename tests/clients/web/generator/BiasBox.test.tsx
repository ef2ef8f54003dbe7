import { cleanup, fireEvent, render, screen } from "@testing-library/react";
import { afterEach, expect, test, vi } from "vitest";
import { BiasBox } from "../../../../clients/web/src/generator/BiasBox";

afterEach(cleanup);

test.each([
  ["a你", [[{ bias: "你" }]]],
  ["a", []],
])("a composition that ends as %j is not disturbed by another member's bias", (end, entered) => {
  const onEnter = vi.fn();
  const box = (bias: string, lockedUntil: number) => (
    <BiasBox {...{ bias, lockedUntil, onEnter }} paused={false} onDismiss={vi.fn()} />
  );
  const { rerender } = render(box("a", 0));
  const input = screen.getByRole<HTMLInputElement>("textbox");
  fireEvent.compositionStart(input);
  fireEvent.change(input, { target: { value: "ani" } });

  rerender(box("k", performance.now() + 60_000));
  expect(input).toMatchObject({ value: "ani", readOnly: false });

  fireEvent.change(input, { target: { value: end } });
  fireEvent.compositionEnd(input);
  expect(onEnter.mock.calls).toEqual(entered);
  expect(input).toMatchObject({ value: "k", readOnly: true });
});
