import { Stack } from "@mantine/core";
import { type ReactNode, useMemo } from "react";

import { Chart } from "../charts/Chart";
import { api, useResource } from "../http";
import { Card, Problem, Waiting } from "../parts";
import type { Curves, GeneticView, Lab, QView, RunInfo } from "../protocol";
import { ENDINGS } from "../words";
import { Champion } from "./Champion";
import { FamilyCard, Wall } from "./Evolution";
import { Learner, TableCard } from "./QLearning";
import { RunControls } from "./RunControls";

export function RunView({ lab, name }: { lab: Lab; name: string }) {
  const { data: run, error, refresh } = useResource<RunInfo>(api("run", { name }), 1000);
  if (!run) return <Waiting text={error ?? "Finding the run…"} />;
  if (run.state === "missing")
    return <Problem text={`${run.problem} If it was renamed or removed, it is under Runs.`} />;
  return (
    <Stack>
      <Problem text={error && `${error} Trying again…`} />
      <RunControls run={run} lab={lab} refresh={refresh} />
      {run.state === "starting" ? (
        <Waiting text="Starting. The first time, it also compiles for this machine…" />
      ) : (
        run.state !== "broken" && <Results run={run} />
      )}
    </Stack>
  );
}

function Results({ run }: { run: RunInfo }) {
  const { name, unit } = run;
  const { data } = useResource<Curves>(api("run/curves", { name }), 0, run.rounds);
  const [scores, endings] = useMemo(() => {
    const line = (label: string, y: number[] = []) => ({ label, x: data?.columns[unit] ?? [], y });
    const means = { champion: "champion_score", latest: "validation_score", "while learning": "mean_score" };
    const scoreLines = Object.entries(means).map(([label, column]) => line(label, data?.columns[column]));
    const endingLines = Object.entries(ENDINGS).map(([ending, words]) =>
      line(words.toLowerCase(), data?.endings[ending]),
    );
    return [
      <Card title="Is it learning?" hint="Mean score. The champion and the latest play games they never trained on.">
        <Chart lines={scoreLines} xLabel={unit} whole name="Learning curves" height={170} />
      </Card>,
      <Card title="How its games end" hint={data?.remark && <b role="status">{data.remark}</b>}>
        <Chart lines={endingLines} xLabel={unit} whole name="Endings over time" percent height={130} />
      </Card>,
    ];
  }, [data, unit]);

  return run.paceable ? (
    <div className="thirds">
      <Live run={run}>{endings}</Live>
      <Stack>
        {scores}
        <Champion run={run} />
      </Stack>
    </div>
  ) : (
    <div className="halves">
      <Champion run={run} />
      <Stack>
        {scores}
        {endings}
      </Stack>
    </div>
  );
}

/** Two columns, from the run's snapshot. The children go below the second. */
function Live({ run, children }: { run: RunInfo; children: ReactNode }) {
  const every = run.state !== "training" ? 0 : run.speed != null || run.paused ? 45 : 1000;
  const { data: view } = useResource<GeneticView | QView | null>(api("run/live", { name: run.name }), every);
  const [first, second] = useMemo(() => {
    if (!view) return [];
    if (view.kind === "genetic") return [<Wall view={view} />, view.family && <FamilyCard family={view.family} />];
    return [<Learner view={view} />, <TableCard view={view} />];
  }, [view]);
  return (
    <>
      <div>
        {first ?? (every > 0 && <Waiting text="Getting ready. The first time, it compiles for this machine…" />)}
      </div>
      <Stack>
        {second}
        {children}
      </Stack>
    </>
  );
}
