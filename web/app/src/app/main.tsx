import "@/ui/styles/index.css";
import { createRoot } from "react-dom/client";
import { connectFirebase } from "#edition";
import { watchAccountChanges } from "./accountChanges";
import { App } from "./App";
import { startBackend } from "@/services/backend/clients";
import { ErrorScreen } from "./ErrorScreen";
import { startServiceWorker } from "./serviceWorker";

const root = createRoot(document.getElementById("root") as HTMLElement);

startBackend(connectFirebase).then(
  () => {
    watchAccountChanges();
    root.render(<App />);
    startServiceWorker().catch(console.warn);
  },
  (error: unknown) => {
    reportError(error);
    root.render(<ErrorScreen />);
  },
);
