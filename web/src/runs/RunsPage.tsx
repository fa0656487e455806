import { Anchor, Checkbox, Group, SegmentedControl, Stack, Table, VisuallyHidden } from "@mantine/core";
import { useEffect, useMemo, useReducer, useState } from "react";

import { linkTo } from "../address";
import { Chart } from "../charts/Chart";
import { api, get, useResource } from "../http";
import { Card, Hint, Problem } from "../parts";
import type { Curves, Lab, RunInfo, SweepInfo } from "../protocol";
import { count } from "../words";
import { Agents } from "./Agents";
import { Bin } from "./Bin";
import { ItemMenu } from "./ItemMenu";
import { Loader } from "./Loader";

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
  const [version, onDone] = useReducer((before) => before + 1, 0);
  const { data: runs, error } = useResource<RunInfo[]>(api("runs"), 2000, version);
  const sweeps = useResource<SweepInfo[]>(api("sweeps"), 5000, version).data ?? [];
  const [looks] = useState(() => new Map<string, number>()); // A run keeps its colour as others come and go.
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
        look: looks.get(name) ?? looks.set(name, looks.size).size - 1,
        x: curves[name]?.columns[axis] ?? [],
        y: curves[name]?.columns.champion_score ?? [],
      })),
    [shown, curves, axis, looks],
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
            <Chart lines={lines} xLabel={axis} whole={axis === "steps"} name="The runs' curves" height={300} />
          </Card>
        )}
        {sweeps.length > 0 && (
          <Card title="Sweeps" hint="Many seeds at one budget, started with snakelab sweep.">
            <Stack gap={4}>
              {sweeps.map(({ name, training }) => (
                <Group key={name} justify="space-between" wrap="nowrap">
                  <Anchor {...linkTo({ page: "runs", sweep: name })} fw={600} size="sm" truncate>
                    {name}
                    {training && " (training)"}
                  </Anchor>
                  {lab.owner && <ItemMenu item={{ kind: "sweep", name }} name={name} onDone={onDone} />}
                </Group>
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
          <Table horizontalSpacing={6} display={runs?.length ? undefined : "none"}>
            <Table.Thead>
              <Table.Tr>
                <Table.Th>Show</Table.Th>
                <Table.Th>Run</Table.Th>
                <Table.Th ta="right">Champion's mean</Table.Th>
                {lab.owner && (
                  <Table.Th>
                    <VisuallyHidden>Rename or remove</VisuallyHidden>
                  </Table.Th>
                )}
              </Table.Tr>
            </Table.Thead>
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
                  {lab.owner && (
                    <Table.Td w={40}>
                      <ItemMenu item={{ kind: "run", name: run.name }} name={run.name} onDone={onDone} />
                    </Table.Td>
                  )}
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Card>
        {lab.owner && <Bin version={version} onDone={onDone} />}
      </Stack>
      <Stack>
        {lab.owner && <Loader onLoaded={onDone} />}
        <Agents owner={lab.owner} version={`${version} ${runs?.filter((run) => run.rounds).length}`} onDone={onDone} />
      </Stack>
    </div>
  );
}
