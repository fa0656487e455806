import { Anchor, Checkbox, SegmentedControl, Stack, Table } from "@mantine/core";
import { useEffect, useMemo, useState } from "react";

import { linkTo } from "../address";
import { Chart } from "../charts/Chart";
import { api, get, useResource } from "../http";
import { Card, Hint, Problem } from "../parts";
import type { Curves, Lab, RunInfo, SweepInfo } from "../protocol";
import { count } from "../words";
import { Agents } from "./Agents";

const FIRST_SHOWN = 5;

/** Each run's curves, asked for again when it has trained further. */
function useCurves(runs: RunInfo[]): Record<string, Curves> {
  const [curves, setCurves] = useState<Record<string, Curves>>({});
  const wanted = JSON.stringify(runs.map((run) => [run.name, run.rounds]));
  useEffect(() => {
    for (const [name] of JSON.parse(wanted) as string[][]) {
      get<Curves>(api("run/curves", { name })).then(
        (found) => setCurves((before) => ({ ...before, [name]: found })),
        () => {}, // The list of runs says what is wrong.
      );
    }
  }, [wanted]);
  return curves;
}

export function RunsPage({ lab }: { lab: Lab }) {
  const { data: runs, error } = useResource<RunInfo[]>(api("runs"), 2000);
  const sweeps = useResource<SweepInfo[]>(api("sweeps"), 5000).data ?? [];
  const [ticked, setTicked] = useState<Record<string, boolean>>({});
  const [axis, setAxis] = useState("seconds");
  const shown = useMemo(
    () => (runs ?? []).filter((run, index) => run.rounds && (ticked[run.name] ?? index < FIRST_SHOWN)),
    [runs, ticked],
  );
  const curves = useCurves(shown);
  const lines = useMemo(
    () =>
      shown.map(({ name }) => ({
        label: name,
        x: curves[name]?.columns[axis] ?? [],
        y: curves[name]?.columns.champion_score ?? [],
      })),
    [shown, curves, axis],
  );

  return (
    <div className="split">
      <Stack>
        <Problem text={error} />
        {shown.length > 0 && (
          <Card
            title="Champions' mean scores"
            aside={
              <SegmentedControl
                size="xs"
                aria-label="Across"
                data={["seconds", "steps"]}
                value={axis}
                onChange={setAxis}
              />
            }
          >
            <Chart lines={lines} xLabel={axis} name="The runs' curves" height={300} />
          </Card>
        )}
        {sweeps.length > 0 && (
          <Card title="Sweeps" hint="Many seeds at one budget, started with snakelab sweep.">
            <Stack gap={4}>
              {sweeps.map(({ name, training }) => (
                <Anchor key={name} {...linkTo({ page: "runs", sweep: name })} fw={600} size="sm" truncate>
                  {name}
                  {training && " (training)"}
                </Anchor>
              ))}
            </Stack>
          </Card>
        )}
        <Card title="Runs" hint="Those started in a terminal are here too. Tick the ones to compare.">
          {runs?.length === 0 && (
            <Anchor {...linkTo({ page: "train" })} size="sm">
              There are none yet. Train a snake.
            </Anchor>
          )}
          <Table>
            <Table.Tbody>
              {runs?.map((run) => (
                <Table.Tr key={run.name}>
                  <Table.Td w={36}>
                    <Checkbox
                      aria-label={`Show ${run.name}`}
                      checked={shown.includes(run)}
                      disabled={!run.rounds}
                      onChange={(event) => setTicked({ ...ticked, [run.name]: event.currentTarget.checked })}
                    />
                  </Table.Td>
                  <Table.Td>
                    <Anchor
                      {...linkTo({ page: "train", run: run.name })}
                      fw={600}
                      size="sm"
                      style={{ overflowWrap: "anywhere" }}
                    >
                      {run.name}
                    </Anchor>
                    <Hint>{run.problem ?? `${run.board} · ${count(run.spent)} ${run.unit} · ${run.state}`}</Hint>
                  </Table.Td>
                  <Table.Td ta="right" fw={700}>
                    {run.champion_score?.toFixed(1)}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Card>
      </Stack>
      <Agents owner={lab.owner} runs={runs?.filter((run) => run.rounds).length} />
    </div>
  );
}
