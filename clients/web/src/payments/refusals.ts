import { fieldOf, messageOf } from "../api/errors";

/**
 * The service's complaint, under the control that it is about. `fields` gives each control's field
 * in the request.
 */
export function problemsFrom<Control extends string>(
  refusal: Error | null | undefined,
  fields: Record<Control, string>,
): Partial<Record<Control, string>> {
  const field = refusal && fieldOf(refusal);
  const control = (Object.keys(fields) as Control[]).find((key) => fields[key] === field);
  if (!control) return {};
  const complaint = messageOf(refusal).replace(/^\w+: /, "");
  const problems: Partial<Record<Control, string>> = {};
  problems[control] = complaint.charAt(0).toUpperCase() + complaint.slice(1);
  return problems;
}
