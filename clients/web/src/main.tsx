import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { RouterProvider } from "react-router/dom";
import { watchAccount } from "./api/account";
import { startOutbox } from "./api/actions";
import { queryClient } from "./api/queryClient";
import { startLiveGrid } from "./rooms/currentRoom";
import { router } from "./shell/router";
import { keepFocus } from "./ui/keepFocus";
import { ignoreSecondClicks } from "./ui/secondClicks";
import "./ui/theme.css";

startOutbox();
watchAccount();
ignoreSecondClicks();
keepFocus();
// Started outside the router, so that grids keep coming whichever page is open.
startLiveGrid();

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");

createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  </StrictMode>,
);
