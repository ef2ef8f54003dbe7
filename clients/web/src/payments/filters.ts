import { timestampFromDate } from "@bufbuild/protobuf/wkt";

export interface Filters {
  query: string;
  /** Days as a date field gives them, "2025-03-31", or empty. Both ends are included. */
  from: string;
  to: string;
}

export const NO_FILTERS: Filters = { query: "", from: "", to: "" };

export function isFiltered({ query, from, to }: Filters): boolean {
  return query.trim() !== "" || from !== "" || to !== "";
}

export function isBackwards({ from, to }: Filters): boolean {
  return from !== "" && to !== "" && from > to;
}

/** Local midnight, `daysLater` days after `day`. Days are not all 24 hours long. */
function midnight(day: string, daysLater: number) {
  if (day === "") return undefined;
  const date = new Date(`${day}T12:00`);
  date.setDate(date.getDate() + daysLater);
  date.setHours(0);
  return timestampFromDate(date);
}

/** The fields of a ListPayments request that select what `filters` describe. */
export function toListRequest({ query, from, to }: Filters) {
  return { query: query.trim(), startTime: midnight(from, 0), endTime: midnight(to, 1) };
}
