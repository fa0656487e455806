import { Group } from "@mantine/core";

import { Still } from "../board/Still";
import { QTable } from "../inside/QTable";
import { Card, Figure } from "../parts";
import type { QView } from "../protocol";
import { count } from "../words";

export function Learner({ view }: { view: QView }) {
  return (
    <Card
      title="The snake practises"
      hint="It earns points for food and for nearing it, and loses them for dying. At first most of its moves are random."
    >
      <Still board={view.board} frame={view.game} />
      <Group justify="space-between" mt="sm">
        <Figure label="Episode">{count(view.episode)}</Figure>
        <Figure label="Random moves (epsilon)">{(100 * view.epsilon).toFixed(0)}%</Figure>
        <Figure label="Score">{view.game.score}</Figure>
        <Figure label="Move">{count(view.game.step)}</Figure>
      </Group>
    </Card>
  );
}

export function TableCard({ view }: { view: QView }) {
  if (!view.table)
    return (
      <Card
        title="What it has learned"
        hint="Its Q-table has a row for each pattern of inputs, and a score for each move."
      >
        <Figure label="Situations met">
          {count(view.states_visited)} of {count(view.states)}
        </Figure>
      </Card>
    );
  return (
    <Card
      title="What it has learned"
      hint="Its Q-table: a row for where the food lies, a column for which sides are blocked, and an arrow for the move it likes best."
    >
      <QTable table={view.table} state={view.state} when={view.game.ending ? "At the end" : "Now"} />
    </Card>
  );
}
