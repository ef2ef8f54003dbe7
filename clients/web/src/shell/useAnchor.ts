import { useEffect } from "react";
import { useLocation } from "react-router";

const SIGNS_OF_A_READER = ["wheel", "pointerdown", "keydown"];

/** Holds the address's #anchor in view while what is above it loads, until the reader takes over. */
export function useAnchor(): void {
  const { hash, key } = useLocation();
  useEffect(() => {
    if (!hash) return;
    const observer = new ResizeObserver(() =>
      document.getElementById(hash.slice(1))?.scrollIntoView(),
    );
    const holding = new AbortController();
    const release = () => {
      observer.disconnect();
      holding.abort();
    };
    observer.observe(document.body);
    for (const type of SIGNS_OF_A_READER) {
      window.addEventListener(type, release, { signal: holding.signal, passive: true });
    }
    return release;
  }, [hash, key]);
}
