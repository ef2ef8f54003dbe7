import clsx from "clsx";
import { useId } from "react";

interface ChoiceProps<Value> {
  label: string;
  options: readonly { value: Value; text: string }[];
  value: Value;
  onChange: (value: Value) => void;
}

/** Radio buttons that look like the halves of one control. */
export function Choice<Value>({ label, options, value, onChange }: ChoiceProps<Value>) {
  const name = useId();
  return (
    <div
      role="radiogroup"
      aria-label={label}
      className="flex rounded-lg bg-sunken p-0.5 max-xs:flex-col"
    >
      {options.map((option, index) => (
        <label
          key={index}
          className={clsx(
            "relative grid min-h-8 min-w-0 flex-1 place-items-center rounded-md px-2 text-sm font-medium outline-accent has-focus-visible:outline-2",
            option.value === value
              ? "bg-surface shadow-card ring-1 ring-line-strong"
              : "text-muted",
          )}
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
            onChange={() => onChange(option.value)}
          />
          <span className="max-w-full truncate">{option.text}</span>
        </label>
      ))}
    </div>
  );
}
