import { ActionIcon, Alert, Badge, Button, Group, Progress, Stack, Text } from "@mantine/core";
import { Pause, Play, StepForward } from "lucide-react";
import { useRef, useState } from "react";

import { api, post, useAction } from "../http";
import { Figure, Hint, Problem } from "../parts";
import { type Speed, SpeedSlider } from "../play/SpeedSlider";
import type { Order, RunInfo, TestResult } from "../protocol";
import { capital, count, ENDINGS } from "../words";

export function RunControls({ run, owner, refresh }: { run: RunInfo; owner: boolean; refresh: () => void }) {
  const action = useAction();
  const [chosen, setChosen] = useState<Speed>();
  const [tested, setTested] = useState<TestResult>();
  const paused = run.speed === 0;
  const speed = chosen !== undefined ? chosen : paused ? 6 : (run.speed ?? null);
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

  return (
    <Stack className="card" gap="sm" component="section" aria-label="The run">
      <Group justify="space-between" gap="8px 24px">
        <div>
          <Group gap="xs">
            <Text fw={700} size="lg" style={{ overflowWrap: "anywhere" }}>
              {run.name}
            </Text>
            <Badge variant="light" color={going ? undefined : "gray"} data-state>
              {run.state}
            </Badge>
          </Group>
          <Hint>
            {run.recipe && `${run.recipe} on ${run.board}`}
            {going && !run.ours && ", started in a terminal"}
          </Hint>
        </div>
        <Group gap="xl">
          <Figure label={capital(run.unit)}>
            {count(run.spent)}
            {run.budget ? ` of ${count(run.budget)}` : ""}
          </Figure>
          <Figure label="Best score">{count(run.best_score)}</Figure>
          <Figure label="Champion's mean">{run.champion_score?.toFixed(1) ?? "–"}</Figure>
        </Group>
      </Group>
      <Progress value={100 * run.progress} size="sm" aria-label="Budget spent" />
      {owner && run.state !== "broken" && (
        <Group gap="8px 16px">
          <Group gap={6}>
            {going ? (
              <Button disabled={!run.ours} loading={action.busy === "stop"} onClick={() => order("stop")}>
                Stop
              </Button>
            ) : (
              <Button
                loading={action.busy === "resume"}
                onClick={() => order("resume", { more, speed: run.paceable ? speed : null })}
              >
                {more ? `Train ${count(more)} more` : "Resume"}
              </Button>
            )}
            <Button
              variant="default"
              disabled={!run.rounds}
              loading={action.busy === "test"}
              onClick={() =>
                action.run("test", () => post<TestResult>(api("run/test", { name: run.name })).then(setTested))
              }
            >
              Test
            </Button>
            {run.paceable && run.ours && (
              <>
                <ActionIcon
                  size={36}
                  variant="default"
                  aria-label={paused ? "Go on" : "Pause"}
                  onClick={() => (setChosen(speed), order("pace", { speed: paused ? speed : 0 }))}
                >
                  {paused ? <Play size={18} /> : <Pause size={18} />}
                </ActionIcon>
                <ActionIcon size={36} variant="default" aria-label="One move" onClick={() => order("step")}>
                  <StepForward size={18} />
                </ActionIcon>
              </>
            )}
          </Group>
          {run.paceable && (run.ours || !going) && <SpeedSlider speed={speed} onChange={changeSpeed} />}
        </Group>
      )}
      <Problem text={action.error ?? run.problem} />
      {tested && (
        <Alert p="sm" withCloseButton closeButtonLabel="Dismiss" onClose={() => setTested(undefined)}>
          With no learning and no random moves, the champion scored <b>{tested.mean_score.toFixed(1)}</b> on average
          {tested.interval && ` (95% interval ${tested.interval.map((end) => end.toFixed(1)).join(" to ")})`} and{" "}
          {tested.max_score} at best, in {count(tested.games)} fresh games on {tested.conditions}, assist{" "}
          {tested.assist}.{" "}
          {Object.entries(tested.endings)
            .filter(([, games]) => games)
            .map(([ending, games]) => `${ENDINGS[ending]}: ${count(games)}.`)
            .join(" ")}
        </Alert>
      )}
    </Stack>
  );
}
