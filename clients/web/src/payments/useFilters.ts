import { useEffect, useMemo, useState } from "react";
import { NavigationType, useLocation, useNavigate, useNavigationType } from "react-router";
import { filtersIn, withFilters, type Filters } from "./filters";
import { SETTLE_MS } from "./useSettled";

/** Marks a change of address that comes from the controls, and so has nothing to tell them. */
const FROM_CONTROLS = { state: "filters", preventScrollReset: true };

export interface FilterControls {
  /** What the controls show. */
  typed: Filters;
  /** What the address says, which is what the list goes by. */
  applied: Filters;
  /** For a keystroke. It applies once the typing has paused. */
  type: (change: Partial<Filters>) => void;
  /** For a click. It applies at once, and Back undoes it. */
  choose: (change: Partial<Filters>) => void;
}

/** Keeps the filters in the page's address. */
export function useFilters(): FilterControls {
  const location = useLocation();
  const navigate = useNavigate();
  const isBackOrForward = useNavigationType() === NavigationType.Pop;
  const applied = useMemo(() => filtersIn(location.search), [location.search]);
  const [typed, setTyped] = useState(applied);
  const [known, setKnown] = useState(location);
  if (known !== location) {
    setKnown(location);
    if (isBackOrForward || location.state !== FROM_CONTROLS.state) setTyped(applied);
  }

  const wanted = withFilters(location.search, typed);
  const isApplied = wanted === withFilters(location.search, applied);
  useEffect(() => {
    if (isApplied) return;
    const apply = () => void navigate({ search: wanted }, { ...FROM_CONTROLS, replace: true });
    const timer = setTimeout(apply, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [wanted, isApplied, navigate]);

  return {
    typed,
    applied,
    type: (change) => setTyped({ ...typed, ...change }),
    choose(change) {
      const search = withFilters(location.search, { ...typed, ...change });
      setTyped({ ...typed, ...change });
      if (search !== wanted) void navigate({ search }, FROM_CONTROLS);
    },
  };
}
