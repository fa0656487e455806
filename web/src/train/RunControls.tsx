import { ActionIcon, Alert, Anchor, Badge, Button, Group, Menu, Progress, Stack, Text } from "@mantine/core";
import { Pause, Play, StepForward } from "lucide-react";
import { useRef, useState } from "react";

import { linkTo } from "../address";
import { api, ask, download, post, useAction } from "../http";
import { Figure, Hint, Problem } from "../parts";
import { type Speed, SpeedSlider } from "../play/SpeedSlider";
import type { Lab, Order, RunInfo, TestResult } from "../protocol";
import { capital, count, ENDINGS } from "../words";

export function RunControls({ run, lab, refresh }: { run: RunInfo; lab: Lab; refresh: () => void }) {
  const action = useAction();
  const [chosen, setChosen] = useState<Speed>();
  const [tested, setTested] = useState<{ result: TestResult; spent: number }>();
  const speed = chosen === undefined ? (run.speed ?? null) : chosen;
  const going = run.state === "training" || run.state === "starting";
  const more = run.state === "finished" ? Math.max(run.spent, 1) : 0;

  const earlier = useRef<Promise<unknown>>(Promise.resolve()); // Orders must arrive in the order that they were given.
  function order(what: Order["do"], rest: Partial<Order> = {}) {
    const send = () => post(api("run", { name: run.name }), { do: what, ...rest }).then(refresh);
    earlier.current = earlier.current.then(() => action.run(what, send));
  }
  function changeSpeed(to: Speed) {
    setChosen(to);
    if (run.ours) order("pace", { speed: to });
  }
  function resume() {
    setTested(undefined);
    order("resume", { more, speed });
  }
  async function test() {
    setTested({ spent: run.spent, result: await post<TestResult>(api("run/test", { name: run.name })) });
  }

  return (
    <Stack className="card" gap="sm" component="section" aria-label="The run">
      <Group justify="space-between" gap="8px 24px">
        <div>
          <Group gap="xs">
            <Text fw={700} size="lg" style={{ overflowWrap: "anywhere" }}>
              {run.name}
            </Text>
            <Badge variant={going ? "light" : "default"} data-state>
              {run.paused ? "paused" : run.state}
            </Badge>
          </Group>
          <Hint>
            {run.recipe && `${run.recipe} on ${run.board}`}
            {going && !run.ours && ", started in a terminal"}
          </Hint>
        </div>
        <Group gap="4px 32px">
          <Figure label={capital(run.unit)}>
            {count(run.spent)}
            {run.budget && run.state !== "finished" ? ` of ${count(run.budget)}` : ""}
          </Figure>
          <Figure label="Best practice game">{count(run.best_score)}</Figure>
          <Figure label="Champion's mean">{run.champion_score?.toFixed(1) ?? "–"}</Figure>
        </Group>
      </Group>
      <Progress value={100 * run.progress} size="sm" aria-label="Budget spent" />
      {lab.owner && run.state !== "broken" && (
        <Group gap="8px 16px">
          <Group gap={6}>
            {run.sweep ? null : going ? (
              <Button disabled={!run.ours} loading={action.busy === "stop"} onClick={() => order("stop")}>
                Stop
              </Button>
            ) : (
              <Button loading={action.busy === "resume"} onClick={resume}>
                {more ? `Train ${count(more)} more` : "Resume"}
              </Button>
            )}
            <Button
              variant="default"
              disabled={!run.rounds}
              loading={action.busy === "test"}
              onClick={() => action.run("test", test)}
            >
              Test
            </Button>
            <FilmButton run={run} kinds={lab.films} action={action} />
            {run.paceable && run.ours && (
              <>
                <ActionIcon
                  size={36}
                  variant="default"
                  aria-label={run.paused ? "Go on" : "Pause"}
                  onClick={() => order(run.paused ? "go" : "pause")}
                >
                  {run.paused ? <Play size={18} /> : <Pause size={18} />}
                </ActionIcon>
                <ActionIcon size={36} variant="default" aria-label="One move" onClick={() => order("step")}>
                  <StepForward size={18} />
                </ActionIcon>
              </>
            )}
          </Group>
          {run.paceable && !run.sweep && (run.ours || !going) && <SpeedSlider speed={speed} onChange={changeSpeed} />}
        </Group>
      )}
      {run.sweep && (
        <Hint>
          It is part of the sweep{" "}
          <Anchor inherit underline="always" {...linkTo({ page: "runs", sweep: run.sweep })}>
            {run.sweep}
          </Anchor>
          , whose runs can't be changed alone.
        </Hint>
      )}
      <Problem text={action.error ?? run.problem} onClose={action.error ? action.forget : undefined} />
      {tested && (
        <Alert p="sm" withCloseButton closeButtonLabel="Dismiss" onClose={() => setTested(undefined)}>
          <TestReport result={tested.result} when={`${count(tested.spent)} ${run.unit}`} />
        </Alert>
      )}
    </Stack>
  );
}

function FilmButton({ run, kinds, action }: { run: RunInfo; kinds: string[]; action: ReturnType<typeof useAction> }) {
  async function film(kind: string) {
    const response = await ask(api("run/film", { name: run.name, kind }), { method: "POST" });
    download(await response.blob(), `${run.name}.${kind}`);
  }
  return (
    <Menu position="bottom-start">
      <Menu.Target>
        <Button variant="default" disabled={!run.rounds} loading={action.busy === "film"}>
          Film
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {["gif", "mp4"].map((kind) => (
          <Menu.Item key={kind} disabled={!kinds.includes(kind)} onClick={() => action.run("film", () => film(kind))}>
            How it learned, as {kind.toUpperCase()}
            {!kinds.includes(kind) && " (needs the extra “video”)"}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

function TestReport({ result, when }: { result: TestResult; when: string }) {
  return (
    <>
      With no learning and no random moves, the champion after {when} scored <b>{result.mean_score.toFixed(1)}</b> on
      average
      {result.interval && ` (95% interval ${result.interval.map((end) => end.toFixed(1)).join(" to ")})`} and{" "}
      {result.max_score} at best, in {count(result.games)} fresh games on {result.conditions}, assist {result.assist}.{" "}
      {Object.entries(result.endings)
        .filter(([, games]) => games)
        .map(([ending, games]) => `${ENDINGS[ending]}: ${count(games)}.`)
        .join(" ")}
    </>
  );
}
