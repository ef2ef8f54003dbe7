import { Navigate, useLocation } from "react-router";
import { loginPath, useAccount } from "../api/account";
import { LiveCode, LiveGridView, LiveStatus, PauseButton } from "../generator/liveParts";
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
      lead="Each payment keeps the grid and the code on screen as you save it."
    >
      <div className="grid gap-4 sm:gap-6 lg:grid-cols-[31.75rem_1fr]">
        <Card>
          <div className="grid gap-x-6 gap-y-3 sm:grid-cols-[auto_auto] sm:justify-between">
            <div className="flex flex-wrap items-end justify-between gap-3 sm:flex-col sm:items-stretch">
              <div>
                <LiveStatus />
                <LiveCode className="mt-4" />
              </div>
              <PauseButton />
            </div>
            <div className="sm:w-71">
              <LiveGridView />
            </div>
          </div>
        </Card>
        <Card title="New payment">
          <PaymentForm />
        </Card>
      </div>
      <History key={String(deleted)} deleted={deleted} />
    </Page>
  );
}
