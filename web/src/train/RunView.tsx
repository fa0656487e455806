import { Stack } from "@mantine/core";
import { memo, useMemo } from "react";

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
  const { data: run, error, refresh } = useResource<RunInfo>(api("run", { name }), 700);
  if (!run) return <Waiting text={error ?? "Finding the run…"} />;
  const open = run.state !== "broken" && run.state !== "starting";
  return (
    <Stack>
      <Problem text={error && `${error} Trying again…`} />
      <RunControls run={run} owner={lab.owner} refresh={refresh} />
      {run.state === "starting" && <Waiting text="Starting. The first time, it also compiles for this machine…" />}
      {open && (
        <div className="halves">
          <Stack>
            {run.paceable ? (
              <Live name={name} training={run.state === "training"} paced={run.speed != null} />
            ) : (
              <Champion run={run} />
            )}
          </Stack>
          <Stack>
            <CurveCards name={name} unit={run.unit} training={run.state === "training"} />
            {run.paceable && <Champion run={run} />}
          </Stack>
        </div>
      )}
    </Stack>
  );
}

const Live = memo(function Live({ name, training, paced }: { name: string; training: boolean; paced: boolean }) {
  const { data: view } = useResource<GeneticView | QView | null>(
    api("run/live", { name }),
    !training ? 0 : paced ? 45 : 1000,
  );
  if (!view) return training ? <Waiting text="Getting ready. The first time, it compiles for this machine…" /> : null;
  return view.kind === "genetic" ? (
    <>
      <Wall view={view} />
      {view.family && <FamilyCard family={view.family} />}
    </>
  ) : (
    <>
      <Learner view={view} />
      <TableCard view={view} />
    </>
  );
});

const CurveCards = memo(function CurveCards({
  name,
  unit,
  training,
}: {
  name: string;
  unit: string;
  training: boolean;
}) {
  const { data } = useResource<Curves>(api("run/curves", { name }), training ? 1000 : 0);
  const [scores, endings] = useMemo(() => {
    const line = (label: string, y: number[] = []) => ({ label, x: data?.columns[unit] ?? [], y });
    return [
      [
        line("champion", data?.columns.champion_score),
        line("latest", data?.columns.validation_score),
        line("while learning", data?.columns.mean_score),
      ],
      Object.entries(ENDINGS).map(([ending, words]) => line(words.toLowerCase(), data?.endings[ending])),
    ];
  }, [data, unit]);
  return (
    <>
      <Card
        title="Is it learning?"
        hint="Mean score. The champion and the latest are tested on games that they never trained on."
      >
        <Chart lines={scores} xLabel={unit} name="Learning curves" height={170} />
      </Card>
      <Card title="How its games end" hint={data?.remark && <b role="status">{data.remark}</b>}>
        <Chart lines={endings} xLabel={unit} name="Endings over time" percent height={110} />
      </Card>
    </>
  );
});
