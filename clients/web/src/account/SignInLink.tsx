import { Link, useLocation } from "react-router";
import { loginPath } from "../api/account";
import { buttonClass } from "../ui/Button";

/** Leads through the login page and back to this one. */
export function SignInLink({ className = buttonClass() }: { className?: string }) {
  const { pathname, search } = useLocation();
  return (
    <Link to={loginPath(pathname + search)} className={className}>
      Sign in
    </Link>
  );
}
