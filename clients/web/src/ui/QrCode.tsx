import clsx from "clsx";
import { QRCodeSVG } from "qrcode.react";

// The blank border that ISO/IEC 18004 asks for, in modules.
const QUIET_ZONE = 4;

interface QrCodeProps {
  /** At most 2,953 bytes, which is all that a QR code holds. */
  value: string;
  /** What a screen reader says in its place. */
  label: string;
  /** Sets its width. */
  className?: string;
}

/** Black on white in every theme and in print, since not every scanner reads the reverse. */
export function QrCode({ value, label, className }: QrCodeProps) {
  return (
    <QRCodeSVG
      value={value}
      marginSize={QUIET_ZONE}
      role="img"
      aria-label={label}
      className={clsx("aspect-square h-auto max-w-full rounded-lg", className)}
    />
  );
}
