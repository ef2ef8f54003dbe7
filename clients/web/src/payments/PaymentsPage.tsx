import { Navigate, useLocation } from "react-router";
import { loginPath, useAccount } from "../api/account";
import { LiveCode, LiveGridView, LiveStatus, PauseButton } from "../generator/liveParts";
import { RoomNotice } from "../rooms/RoomNotice";
import { Card } from "../ui/Card";
import { Page } from "../ui/Page";
import { History } from "./History";
import { PaymentForm } from "./PaymentForm";

export default function PaymentsPage() {
  const { user } = useAccount();
  const { search } = useLocation();
  const deleted = new URLSearchParams(search).get("view") === "deleted";
  if (user === null) return <Navigate to={loginPath(`/payments${search}`)} replace />;
  return (
    <Page
      title="Payments"
      lead={
        <span className="max-sm:hidden">
          Each payment keeps the grid and the code on screen as you save it.
        </span>
      }
    >
      <RoomNotice />
      <div className="grid gap-4 sm:gap-6 lg:grid-cols-[32.5rem_1fr]">
        {/* Two halves of one card, which a phone parts so that the form is on its first screen. */}
        <div className="max-sm:contents sm:flex sm:rounded-2xl sm:shadow-card sm:*:shadow-none">
          <Card className="flex justify-between gap-3 max-sm:py-3 max-xs:flex-wrap sm:grow sm:flex-col sm:items-start sm:rounded-r-none sm:border-r-0 sm:pr-0">
            <LiveCode className="sm:order-2 sm:grow" />
            <div className="flex shrink-0 flex-col items-end justify-between gap-2 max-xs:items-start sm:contents">
              <LiveStatus />
              <PauseButton className="sm:order-3" />
            </div>
          </Card>
          <Card className="max-sm:order-last sm:flex sm:shrink-0 sm:items-center sm:rounded-l-none sm:border-l-0">
            <div className="sm:w-71">
              <LiveGridView />
            </div>
          </Card>
        </div>
        <Card title="New payment">
          <PaymentForm />
        </Card>
      </div>
      <History key={String(deleted)} deleted={deleted} />
    </Page>
  );
}
