import "./design/fonts";
import "./design/tokens.css";
import "./design/base.css";
import { StrictMode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { start } from "./app/start";

const container = document.getElementById("root");
if (!container) throw new Error("index.html has no #root");

// Mounted before anything starts, so that the very first failure has somewhere to show.
flushSync(() =>
  createRoot(container).render(
    <StrictMode>
      <App />
    </StrictMode>,
  ),
);
start();
