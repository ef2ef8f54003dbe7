/**
 * A ref for the control that is the next step. It gets the focus as it appears, unless the reader
 * is in the header, a field or a dialog.
 */
export function takeFocus(element: HTMLElement | null): void {
  if (document.activeElement?.closest("header, input, textarea, dialog")) return;
  element?.focus({ preventScroll: true });
}
