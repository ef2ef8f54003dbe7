import { useEffect } from "react";

const parts = { page: "", count: 0 };

function change(part: Partial<typeof parts>): void {
  const { page, count } = Object.assign(parts, part);
  document.title = `${count > 0 ? `(${count}) ` : ""}${page && `${page} · `}Gridworks`;
}

export function usePageTitle(page: string): void {
  useEffect(() => change({ page }), [page]);
}

/** Puts the number of things that wait for the reader before every page's title. */
export function useTitleCount(count: number): void {
  useEffect(() => {
    change({ count });
    return () => change({ count: 0 });
  }, [count]);
}
