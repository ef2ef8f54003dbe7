import { createBrowserRouter } from "react-router";
import LoginPage from "../account/LoginPage";
import GeneratorPage from "../generator/GeneratorPage";
import PaymentsPage from "../payments/PaymentsPage";
import { CrashPage, NotFoundPage } from "./errorPages";
import { Shell } from "./Shell";

export const router = createBrowserRouter([
  {
    Component: Shell,
    ErrorBoundary: CrashPage,
    children: [
      { path: "/", Component: GeneratorPage },
      { path: "/payments", Component: PaymentsPage },
      { path: "/login", Component: LoginPage },
      { path: "*", Component: NotFoundPage },
    ],
  },
]);
