import clsx from "clsx";
import { useId, type ComponentProps, type ReactNode } from "react";

/** The look of anything that is typed in. The caller sets the size. */
export const controlClass =
  "min-w-0 rounded-lg border border-line-strong bg-surface focus-visible:border-accent focus-visible:-outline-offset-1 aria-invalid:border-danger aria-invalid:outline-danger";

/** Below 16 px, phones zoom in on a focused field. */
const SIZE = "h-10 w-full px-3 text-base text-ellipsis max-sm:[&[type=date]]:px-1.5 sm:text-sm";

interface FrameProps {
  label: string;
  /** With a hint, even an empty one, a line is kept free, so that an error moves nothing. */
  hint?: ReactNode;
  error?: string;
  /** Lets the hint or error run on under the next field, for a field that is half a row wide. */
  wideNote?: boolean;
  className?: string;
}

interface ControlProps {
  id: string;
  className: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

function Frame({
  label,
  hint,
  error,
  wideNote,
  className,
  control,
}: FrameProps & { control: (props: ControlProps) => ReactNode }) {
  const id = useId();
  return (
    <div className={clsx("min-w-0", className)}>
      <label htmlFor={id} className="mb-1.5 block text-sm font-medium">
        {label}
      </label>
      {control({
        id,
        className: clsx(controlClass, SIZE),
        "aria-invalid": Boolean(error),
        "aria-describedby": `${id}-note`,
      })}
      <p
        id={`${id}-note`}
        aria-live="polite"
        className={clsx(
          "text-xs wrap-anywhere",
          (hint !== undefined || error) && "mt-1.5 min-h-4",
          wideNote && "xs:w-[200%]",
          error ? "text-danger" : "text-muted",
        )}
      >
        {error ?? hint}
      </p>
    </div>
  );
}

export function TextField({
  label,
  hint,
  error,
  wideNote,
  className,
  ...rest
}: FrameProps & ComponentProps<"input">) {
  return (
    <Frame
      {...{ label, hint, error, wideNote, className }}
      control={(own) => <input {...own} {...rest} />}
    />
  );
}

export function SelectField({
  label,
  hint,
  error,
  wideNote,
  className,
  ...rest
}: FrameProps & ComponentProps<"select">) {
  return (
    <Frame
      {...{ label, hint, error, wideNote, className }}
      control={(own) => <select {...own} {...rest} />}
    />
  );
}
