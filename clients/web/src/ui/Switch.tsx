import clsx from "clsx";

interface SwitchProps {
  label: string;
  on: boolean;
  onChange: (on: boolean) => void;
}

export function Switch({ label, on, onChange }: SwitchProps) {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={on}
      data-repeats
      className="flex min-h-6 items-center gap-2 rounded-full text-left text-sm font-medium"
      onClick={() => onChange(!on)}
    >
      {label}
      <span
        className={clsx(
          "w-10 shrink-0 rounded-full p-0.5 transition",
          on ? "bg-accent" : "bg-line-strong",
        )}
      >
        <span
          className={clsx("block size-5 rounded-full bg-surface transition", on && "translate-x-4")}
        />
      </span>
    </button>
  );
}
