import clsx from "clsx";
import { Copy } from "lucide-react";
import { useId, useRef, useState, type Ref } from "react";
import { Button } from "./Button";
import { controlClass } from "./Field";

interface CopyFieldProps {
  label: string;
  text: string;
  rows?: number;
  /** Without it, long lines scroll sideways. */
  wrap?: boolean;
  buttonRef?: Ref<HTMLButtonElement>;
}

/** Read-only text with a button that copies it. */
export function CopyField({ label, text, rows = 2, wrap = true, buttonRef }: CopyFieldProps) {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [outcome, setOutcome] = useState("");

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied.");
    } catch {
      // Pages served over plain HTTP have no clipboard.
      field.current?.focus();
      setOutcome("Selected. Press Ctrl+C or ⌘C to copy.");
    }
  }

  return (
    <div>
      <label htmlFor={id} className="mb-1.5 block text-sm font-medium">
        {label}
      </label>
      <textarea
        id={id}
        ref={field}
        readOnly
        rows={rows}
        wrap={wrap ? "soft" : "off"}
        value={text}
        onFocus={(event) => event.currentTarget.select()}
        className={clsx(controlClass, "block w-full resize-none p-3 font-mono text-xs break-all")}
      />
      <div className="mt-3 flex items-center gap-3">
        <Button ref={buttonRef} icon={Copy} onClick={() => void copy()}>
          Copy
        </Button>
        <p role="status" className="text-sm text-muted">
          {outcome}
        </p>
      </div>
    </div>
  );
}
