import { SimpleGrid, Stack, Switch, Text } from "@mantine/core";
import { useEffect, useState } from "react";

import { type Table, useTableState } from "../game/table";
import { Card, Hint } from "../parts";
import type { Brain, Insight } from "../protocol";
import { moveName } from "../words";
import { Network } from "./Network";
import { QTable } from "./QTable";

export function Inside({ table }: { table: Table }) {
  const [on, setOn] = useState(true);
  useEffect(() => {
    table.send({ type: "look", on });
    return () => {
      table.send({ type: "look", on: false });
      table.update({ insight: undefined });
    };
  }, [table, on]);
  const brain = useTableState(table, (state) => state.brain);
  return (
    <Card
      title="Look inside"
      hint={on ? brain?.about : "See what it senses, and why it moves as it does."}
      aside={<Switch aria-label="Look inside" checked={on} onChange={(event) => setOn(event.currentTarget.checked)} />}
    >
      {on && <LatestThoughts table={table} />}
    </Card>
  );
}

function LatestThoughts({ table }: { table: Table }) {
  const brain = useTableState(table, (state) => state.brain);
  const insight = useTableState(table, (state) => state.insight);
  return brain && insight && <Thoughts brain={brain} insight={insight} />;
}

export function Thoughts({ brain, insight }: { brain: Brain; insight: Insight }) {
  const partial =
    brain.inputs.length < brain.input_count || brain.layers.some((layer) => layer.shown.length < layer.units);
  return (
    <Stack gap="xs">
      <MoveScores insight={insight} />
      {insight.route.length > 0 && (
        <Hint>
          Violet marks its route to the food.
          {insight.cycle.length > 0 && " In the flat view, the thin line is the cycle that it will be on after eating."}
        </Hint>
      )}
      {brain.input_count === 0 && insight.patch.length > 0 && <Hint>Violet shows the cells that it has marked.</Hint>}
      {insight.lines.length > 0 && (
        <Hint>
          Violet marks the lines of play that it tried, with imagined food after the next. In the flat view, the thick
          one begins with its move.
        </Hint>
      )}
      {brain.table && <QTable table={brain.table} state={insight.state} />}
      {brain.layers.length > 0 && (
        <>
          <Network brain={brain} insight={insight} />
          <Hint>
            Violet on the board is what it senses. Blue lines add and orange ones subtract, and glow when in use.
            {partial &&
              ` Of the ${[brain.input_count, ...brain.layers.map((layer) => layer.units)].join("-")} network, the strongest units are shown.`}
          </Hint>
        </>
      )}
    </Stack>
  );
}

function MoveScores({ insight }: { insight: Insight }) {
  const known = insight.scores.filter((score) => score !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  return (
    <SimpleGrid cols={4} spacing="xs" verticalSpacing={4} role="list" aria-label="The score of each move">
      {insight.scores.map((score, action) => {
        const chosen = action === insight.action;
        return (
          <div key={action} role="listitem" aria-current={chosen}>
            <Text size="xs" fw={chosen ? 700 : 400} c={chosen ? undefined : "dimmed"} truncate>
              {moveName(action, insight.scores.length / 2)}:{" "}
              {score === null ? "–" : score.toFixed(Math.abs(score) < 10 ? 2 : 0)}
            </Text>
            <div className="bar">
              <div
                data-chosen={chosen}
                style={{ width: score === null ? 0 : `${8 + (92 * (score - low)) / (high - low || 1)}%` }}
              />
            </div>
          </div>
        );
      })}
    </SimpleGrid>
  );
}
