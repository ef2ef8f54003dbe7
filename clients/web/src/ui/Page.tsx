import clsx from "clsx";
import type { ReactNode } from "react";
import { usePageTitle } from "./title";

interface PageProps {
  /** The heading, and the browser tab's title. */
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  /** On a phone, the heading, the lead and the actions share one low row. */
  compact?: boolean;
  children: ReactNode;
}

export function Page({ title, lead, actions, compact, children }: PageProps) {
  usePageTitle(title);
  return (
    <div className={clsx("flex flex-col gap-4 sm:gap-6", compact && "phone:-mt-3.5 phone:gap-1.5")}>
      <div
        className={clsx(
          "flex flex-wrap items-end justify-between gap-3",
          compact && "phone:flex-nowrap phone:items-center phone:gap-1",
        )}
      >
        <div className="min-w-0">
          <h1
            className={clsx(
              "text-2xl font-semibold tracking-tight wrap-anywhere",
              compact && "phone:line-clamp-1 phone:text-base/5",
            )}
          >
            <bdi>{title}</bdi>
          </h1>
          {lead && (
            <p className={clsx("mt-1 text-sm text-muted", compact && "phone:mt-0 phone:text-xs")}>
              {lead}
            </p>
          )}
        </div>
        {actions}
      </div>
      {children}
    </div>
  );
}

interface MessagePageProps {
  title: string;
  /** A picture above the heading. */
  emblem: ReactNode;
  children: ReactNode;
}

/** A page that is one narrow, centred message. */
export function MessagePage({ title, emblem, children }: MessagePageProps) {
  usePageTitle(title);
  return (
    <div className="mx-auto flex max-w-sm flex-col items-center gap-4 py-8 text-center sm:py-16">
      {emblem}
      <h1 className="text-2xl font-semibold tracking-tight">{title}</h1>
      {children}
    </div>
  );
}
