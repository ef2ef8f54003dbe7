import { useState } from "react";
import { messageOf } from "../../api/errors";
import { Switch } from "../../ui/Switch";
import { toast } from "../../ui/toasts";
import {
  canNotify,
  startNotifications,
  stopNotifications,
  wantsNotifications,
} from "./notifications";

export function NotifySwitch() {
  const [on, setOn] = useState(wantsNotifications);
  if (!canNotify()) return null;

  async function turn(next: boolean) {
    try {
      if (next) await startNotifications();
      else stopNotifications();
    } catch (error) {
      toast(messageOf(error), { tone: "danger" });
    }
    setOn(wantsNotifications());
  }
  return <Switch label="Notify me of my turn" on={on} onChange={(next) => void turn(next)} />;
}
