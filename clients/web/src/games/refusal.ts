import { toast } from "../ui/toasts";

/** Tells the player why the service said no. */
export function showRefusal(reason: string): void {
  const sentence = reason.charAt(0).toUpperCase() + reason.slice(1);
  toast(sentence.endsWith(".") ? sentence : `${sentence}.`, { tone: "danger" });
}
