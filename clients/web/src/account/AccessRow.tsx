import type { ReactNode } from "react";

interface AccessRowProps {
  name: string;
  badges?: ReactNode;
  facts: (string | false)[];
  /** The button that ends it. */
  children: ReactNode;
}

/** A sign-in or a key, in its list. */
export function AccessRow({ name, badges, facts, children }: AccessRowProps) {
  return (
    <li className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 border-t border-line py-3 last:pb-0">
      <div className="min-w-0 flex-1 basis-48">
        <p className="flex flex-wrap items-center gap-2 text-sm font-medium wrap-anywhere">
          <bdi>{name}</bdi>
          {badges}
        </p>
        <p className="mt-0.5 text-xs wrap-anywhere text-muted">
          {facts.filter(Boolean).join(" · ")}
        </p>
      </div>
      {children}
    </li>
  );
}
