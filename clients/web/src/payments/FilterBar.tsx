import { TextField } from "../ui/Field";
import { isBackwards, type Filters } from "./filters";

/** No name is longer. */
const MAX_QUERY_LENGTH = 200;
/** Without a limit, a date field takes six digits for the year. */
const LAST_DAY = "9999-12-30";

interface FilterBarProps {
  filters: Filters;
  onChange: (filters: Filters) => void;
}

export function FilterBar({ filters, onChange }: FilterBarProps) {
  return (
    <search className="grid gap-3 xs:grid-cols-2 sm:grid-cols-[1fr_10rem_10rem]">
      <TextField
        label="Search"
        type="search"
        className="max-sm:col-span-full"
        placeholder="Part of a name"
        maxLength={MAX_QUERY_LENGTH}
        value={filters.query}
        onChange={(event) => onChange({ ...filters, query: event.target.value })}
      />
      <TextField
        label="From"
        type="date"
        max={LAST_DAY}
        value={filters.from}
        onChange={(event) => onChange({ ...filters, from: event.target.value })}
      />
      <TextField
        label="To"
        type="date"
        max={LAST_DAY}
        error={isBackwards(filters) ? "This is before the first day." : undefined}
        value={filters.to}
        onChange={(event) => onChange({ ...filters, to: event.target.value })}
      />
    </search>
  );
}
