import { SimpleGrid, Stack, Switch, Text } from "@mantine/core";
import { type ReactNode, useEffect } from "react";

import { type Table, useTableState, useWish } from "../game/table";
import { Card, Hint } from "../parts";
import type { Brain, Insight } from "../protocol";
import { distinctly, moveName } from "../words";
import { Network } from "./Network";
import { QTable } from "./QTable";

export function InsideCard(props: { on: boolean; setOn: (on: boolean) => void; about?: string; children: ReactNode }) {
  const { on, setOn } = props;
  return (
    <Card
      title="Look inside"
      hint={on ? props.about : "See what it senses, and why it moves as it does."}
      aside={<Switch aria-label="Look inside" checked={on} onChange={(event) => setOn(event.currentTarget.checked)} />}
    >
      {on && props.children}
    </Card>
  );
}

/** `opened` is whether it should be on from the start. */
export function LiveInside({ table, opened }: { table: Table; opened: boolean }) {
  const looking = useTableState(table, (state) => !!state.status?.looking);
  const on = useWish(table, "look")?.on ?? looking;
  const about = useTableState(table, (state) => state.brain?.about);
  useEffect(() => {
    if (opened && !table.state.status?.looking) table.send({ type: "look", on: true });
  }, [table, opened]);
  return (
    <InsideCard on={on} setOn={(to) => table.send({ type: "look", on: to })} about={about}>
      <LatestThoughts table={table} />
    </InsideCard>
  );
}

function LatestThoughts({ table }: { table: Table }) {
  const { brain, insight, over, scene } = useTableState(table, (state) => state);
  if (brain && insight)
    return <Thoughts brain={brain} insight={insight} dimensions={scene!.board.shape.length} last={over} />;
  return over && <Hint>There is no move left to make. Wind back to see one.</Hint>;
}

/** `last` is whether this was the decision that ended the game. */
export function Thoughts(props: { brain: Brain; insight: Insight; dimensions: number; last?: boolean }) {
  const { brain, insight, last } = props;
  const [chosen, made] = [insight.action, insight.made].map((action) => moveName(action, props.dimensions));
  const decision = (
    <Text size="sm" data-decision>
      {last ? "Its last decision: it chose" : "Next: it chooses"} <b>{chosen}</b>.
      {made !== chosen && (
        <>
          {" "}
          These rules ignore a reversal, so it {last ? "went" : "goes"} <b>{made}</b>.
        </>
      )}
      {!insight.scores.length && " It can't be asked about this move again."}
    </Text>
  );
  if (!insight.scores.length) return decision;
  const partial =
    brain.inputs.length < brain.input_count || brain.layers.some((layer) => layer.shown.length < layer.units);
  return (
    <Stack gap="xs">
      {decision}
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
      {brain.table && <QTable table={brain.table} state={insight.state} when={last ? "At the end" : "Now"} />}
      {brain.layers.length > 0 && (
        <>
          <Network brain={brain} insight={insight} />
          <Hint>
            Violet on the board is what it senses. Blue lines add and orange ones subtract, and glow when in use. The
            ring marks the output that it follows.
            {partial &&
              ` Of the ${[brain.input_count, ...brain.layers.map((layer) => layer.units)].join("-")} network, the strongest units are shown.`}
          </Hint>
        </>
      )}
    </Stack>
  );
}

function MoveScores({ insight }: { insight: Insight }) {
  const { scores } = insight;
  const known = scores.filter((score) => score !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const words = distinctly(known, 2);
  return (
    <>
      <SimpleGrid
        cols={{ base: 2, xs: scores.length > 4 ? 3 : 4 }}
        spacing="xs"
        verticalSpacing={4}
        role="list"
        aria-label="The score of each move"
      >
        {scores.map((score, action) => {
          const chosen = action === insight.action;
          return (
            <div key={action} role="listitem" aria-current={chosen}>
              <Text size="xs" fw={chosen ? 700 : 400} c={chosen ? undefined : "dimmed"}>
                {moveName(action, scores.length / 2)}: {score === null ? "–" : words[known.indexOf(score)]}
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
      {known.length < scores.length && <Hint>– is a move that it never makes from here, so it has no score.</Hint>}
    </>
  );
}
