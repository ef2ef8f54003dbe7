import { useEffect, type ReactNode } from "react";

export function usePageTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Gridworks`;
  }, [title]);
}

interface PageProps {
  /** The heading, and the browser tab's title. */
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, lead, actions, children }: PageProps) {
  usePageTitle(title);
  return (
    <div className="flex flex-col gap-4 sm:gap-6">
      <div className="flex flex-wrap items-end justify-between gap-3">
        <div className="min-w-0">
          <h1 className="text-2xl font-semibold tracking-tight wrap-anywhere">
            <bdi>{title}</bdi>
          </h1>
          {lead && <p className="mt-1 text-sm text-muted">{lead}</p>}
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
