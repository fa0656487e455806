import { Badge, Button, VisuallyHidden } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";

import { linkTo, useVisit } from "./address";
import { api, useLockedOut, useResource } from "./http";
import { Card, Problem } from "./parts";
import { PlayPage } from "./play/PlayPage";
import type { Lab } from "./protocol";
import { RunsPage } from "./runs/RunsPage";
import { SweepPage } from "./runs/SweepPage";
import { ColourSwitch } from "./theme";
import { RunView } from "./train/RunView";
import { StartPage } from "./train/StartPage";
import { capital } from "./words";

const PAGES = ["play", "race", "train", "runs"];

export function App() {
  const { number, query } = useVisit();
  const { data: lab, error } = useResource<Lab>(api("lab"));
  const page = PAGES.find((name) => name === query.get("page")) ?? "play";
  const run = query.get("run");
  const lockedOut = useLockedOut();
  useDocumentTitle(`${capital(page)} · snakelab`);
  return (
    <>
      <nav className="top">
        <div className="brand">
          <img src="/logo.svg" alt="" width={26} />
          <span>snakelab</span>
        </div>
        {PAGES.map((name) => (
          <Button
            key={name}
            {...linkTo({ page: name })}
            variant={name === page ? "light" : "subtle"}
            color={name === page ? undefined : "gray"}
            aria-current={name === page ? "page" : undefined}
            px="sm"
          >
            {capital(name)}
          </Button>
        ))}
        <div style={{ flex: 1 }} />
        {lab?.owner === false && <Badge variant="light">Guest</Badge>}
        <ColourSwitch />
      </nav>
      <main key={number}>
        <VisuallyHidden component="h1">{capital(page)}</VisuallyHidden>
        {lockedOut ? (
          <Card title="You need a new link">
            <Problem text={lockedOut} />
          </Card>
        ) : !lab ? (
          <Problem text={error} />
        ) : page === "runs" && query.has("sweep") ? (
          <SweepPage name={query.get("sweep")!} />
        ) : page === "runs" ? (
          <RunsPage lab={lab} />
        ) : page !== "train" ? (
          <PlayPage lab={lab} query={query} race={page === "race"} />
        ) : run ? (
          <RunView lab={lab} name={run} />
        ) : (
          <StartPage lab={lab} />
        )}
      </main>
    </>
  );
}
