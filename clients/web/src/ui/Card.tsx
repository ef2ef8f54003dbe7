import clsx from "clsx";
import { useId, type ReactNode } from "react";

interface CardProps {
  /** Becomes a heading, and names the card for assistive technology. */
  title?: string;
  /** Shown opposite the title. */
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Card({ title, aside, className, children }: CardProps) {
  const titleId = useId();
  return (
    <section
      aria-labelledby={title && titleId}
      // Takes the focus from a control that goes away.
      tabIndex={-1}
      className={clsx(
        "min-w-0 rounded-2xl border border-line bg-surface p-4 shadow-card max-xs:p-2.5 sm:p-6",
        className,
      )}
    >
      {title && (
        <div className="mb-4 flex flex-wrap items-center justify-between gap-3">
          <h2 id={titleId} className="font-semibold">
            {title}
          </h2>
          {aside}
        </div>
      )}
      {children}
    </section>
  );
}
