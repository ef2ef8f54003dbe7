import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { isIndefinite, messageOf, outageTitle } from "../api/errors";
import { Spinner } from "./Button";
import { TONES, type Tone } from "./tone";
import { TraceId } from "./TraceId";

const ICONS = {
  neutral: Info,
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  title?: string;
  /** Shows a spinner in place of the tone's icon. */
  busy?: boolean;
  /** The failure that it tells of. */
  error?: unknown;
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = "info", title, busy, error, className, children }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={clsx("flex gap-2.5 rounded-xl p-3 text-left text-sm", TONES[tone], className)}
    >
      <span className="mt-0.5">{busy ? <Spinner /> : <Icon aria-hidden className="size-4" />}</span>
      <div className="min-w-0 flex-1 wrap-anywhere">
        {title && <p className="font-semibold">{title}</p>}
        {children}
        <TraceId error={error} />
      </div>
    </div>
  );
}

interface WaitingNoticeProps {
  /** The indefinite failure that is being retried. */
  error: unknown;
  className?: string;
  children?: ReactNode;
}

export function WaitingNotice({ error, className, children }: WaitingNoticeProps) {
  return (
    <Notice tone="warning" busy title={outageTitle(error)} error={error} className={className}>
      {children ?? "This page carries on by itself as soon as it answers."}
    </Notice>
  );
}

export function ErrorNotice({ error, children, ...rest }: Omit<NoticeProps, "tone" | "busy">) {
  return (
    <Notice tone="danger" error={error} {...rest}>
      {messageOf(error)} {children}
    </Notice>
  );
}

/** Stands in for something that has not loaded, and says why once there is a reason. */
export function Loading({ failure }: { failure: Error | null | undefined }) {
  if (isIndefinite(failure)) return <WaitingNotice error={failure} />;
  if (failure) return <ErrorNotice error={failure} />;
  return (
    <p className="flex items-center justify-center gap-2 py-16 text-sm text-muted">
      <Spinner />
      Loading…
    </p>
  );
}
