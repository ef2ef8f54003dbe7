import { CircleAlert } from "lucide-react";
import { Link } from "react-router";
import { Button, buttonClass } from "../ui/Button";
import { MessagePage } from "../ui/Page";

export function NotFoundPage() {
  return (
    <MessagePage
      title="Page not found"
      emblem={<p className="font-mono text-6xl font-bold text-accent">404</p>}
    >
      <p className="text-sm text-muted">There is nothing at this address. Check it for a typo.</p>
      <Link to="/" className={buttonClass("primary")}>
        Go to the generator
      </Link>
    </MessagePage>
  );
}

export function CrashPage() {
  return (
    <main className="px-4">
      <MessagePage
        title="Something went wrong"
        emblem={<CircleAlert aria-hidden className="size-12 text-danger" />}
      >
        <p className="text-sm text-muted">The page ran into an error. What you saved is safe.</p>
        <Button variant="primary" onClick={() => location.reload()}>
          Reload
        </Button>
      </MessagePage>
    </main>
  );
}
