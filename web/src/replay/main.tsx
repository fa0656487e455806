import "@mantine/core/styles.css";
import "../style.css";
import "./replay.css";

import { MantineProvider } from "@mantine/core";
import { createRoot } from "react-dom/client";

import { theme } from "../theme";
import { ReplayPage } from "./ReplayPage";

createRoot(document.getElementById("root")!).render(
  <MantineProvider theme={theme} defaultColorScheme="auto">
    <ReplayPage reel={JSON.parse(document.getElementById("reel")!.textContent!)} />
  </MantineProvider>,
);
