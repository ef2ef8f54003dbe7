/**
 * When the control that has the focus leaves the page, the browser sends the keyboard back to the
 * top. This sends it to the last control used in the page's content, or to the card that held it.
 */
export function keepFocus(): void {
  let focused: EventTarget | null = null;
  let fallbacks: HTMLElement[] = [];

  document.addEventListener("focusin", (event) => {
    focused = event.target;
    const path = event.composedPath().filter((node) => node instanceof HTMLElement);
    if (path.some((element) => element.matches("main"))) {
      fallbacks = path.filter((element) => element === focused || element.matches("section, main"));
    }
  });

  new MutationObserver(() => {
    const lost = focused instanceof Node && !focused.isConnected;
    if (!lost || document.activeElement !== document.body) return;
    focused = null;
    const place =
      fallbacks.find(({ isConnected }) => isConnected) ?? document.querySelector("main");
    place?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
