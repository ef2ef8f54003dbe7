import clsx from "clsx";
import { lazy, Suspense } from "react";
import { Link, NavLink, Outlet, ScrollRestoration } from "react-router";
import { AccountMenu } from "../account/AccountMenu";
import { useReloadOnAccountChange } from "../account/useReloadOnAccountChange";
import { useConfig } from "../api/config";
import { useAdoption } from "../games/useAdoption";
import { Toasts } from "../ui/toasts";
import { BlockageNotice } from "./BlockageNotice";

const Devtools = lazy(() => import("./Devtools"));

const SECTIONS = [
  { path: "/", label: "Generator" },
  { path: "/payments", label: "Payments" },
  { path: "/sequence", label: "Sequence" },
  { path: "/battleship", label: "Battleship" },
];

const COLUMN = "mx-auto w-full max-w-5xl px-3 sm:px-6";

function Navigation() {
  return (
    <nav aria-label="Main" className="order-last flex w-full md:order-none md:w-auto md:flex-1">
      {SECTIONS.map(({ path, label }) => (
        <NavLink
          key={path}
          to={path}
          className={({ isActive }) =>
            clsx(
              "-mb-px flex h-11 items-center justify-center border-b-2 text-sm font-medium -outline-offset-4 max-md:flex-1 md:h-15 md:px-4",
              isActive ? "border-accent" : "border-transparent text-muted hover:text-ink",
            )
          }
        >
          {label}
        </NavLink>
      ))}
    </nav>
  );
}

/** What surrounds every page. */
export function Shell() {
  const config = useConfig();
  useReloadOnAccountChange();
  useAdoption();
  return (
    <div className="flex min-h-dvh flex-col">
      <header className="border-b border-line bg-surface">
        <a
          href="#main"
          className="fixed -top-20 left-3 z-30 rounded-lg bg-accent px-4 py-2.5 text-sm font-medium text-on-accent focus:top-2"
        >
          Skip to content
        </a>
        <div className={clsx(COLUMN, "flex flex-wrap items-center justify-between gap-x-6")}>
          <Link
            to="/"
            className="my-3 flex items-center gap-2.5 rounded-lg text-lg font-semibold tracking-tight"
          >
            <img src="/favicon.svg" alt="" className="size-7" />
            Gridworks
          </Link>
          <Navigation />
          <AccountMenu />
        </div>
      </header>
      <main id="main" tabIndex={-1} className={clsx(COLUMN, "flex-1 py-5 outline-none sm:py-8")}>
        <BlockageNotice />
        <Outlet />
      </main>
      <footer className={clsx(COLUMN, "pb-5 text-xs text-muted")}>
        Gridworks {config?.version}
        {config?.development && " · development"}
      </footer>
      <Toasts />
      <ScrollRestoration />
      {config?.development && (
        <Suspense>
          <Devtools />
        </Suspense>
      )}
    </div>
  );
}
