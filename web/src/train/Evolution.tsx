import { Text } from "@mantine/core";

import { useColours } from "../board/colours";
import { Still } from "../board/Still";
import { useCanvas } from "../board/useCanvas";
import { Card } from "../parts";
import type { Family, GeneticView } from "../protocol";
import { count, ENDINGS } from "../words";

export function Wall({ view }: { view: GeneticView }) {
  return (
    <Card
      title="The population plays"
      hint={`Generation ${count(view.generation)}, move ${count(view.move)}. ${view.games.length} of its ${count(view.population)} snakes, from the fittest down.`}
    >
      <div className="wall">
        {view.games.map((frame, index) => (
          <div key={index}>
            <Still board={view.board} frame={frame} />
            <Text size="xs" c="dimmed" truncate>
              #{view.ranks[index] + 1} · <b>{frame.score}</b> {frame.ending && ENDINGS[frame.ending].toLowerCase()}
            </Text>
          </div>
        ))}
      </div>
    </Card>
  );
}

const ROWS = ["Parent A", "Parent B", "Child", "Mutated"];
const [LABEL_WIDTH, ROW_HEIGHT] = [66, 38];

/** A bar for each gene: up for positive, down for negative, in the colour of the parent that it came from. */
export function FamilyCard({ family }: { family: Family }) {
  const colours = useColours();
  const { first, second, child, mutated } = family;
  const canvas = useCanvas((pen, width) => {
    const pitch = (width - LABEL_WIDTH) / child.length;
    const most = Math.max(...[first, second, child].flat().map(Math.abs), 1e-9);
    const changed = new Set(mutated);
    const fromFirst = (gene: number) => child[gene] === first[gene];
    const paints = [
      () => colours.positive,
      () => colours.negative,
      (gene: number) => (changed.has(gene) ? colours.text : fromFirst(gene) ? colours.positive : colours.negative),
    ];
    [pen.font, pen.textBaseline, pen.fillStyle] = ["12px system-ui, sans-serif", "middle", colours.faint];
    ROWS.forEach((label, row) => pen.fillText(label, 0, Math.min(row + 0.5, 3.25) * ROW_HEIGHT));
    [first, second, child].forEach((genes, row) =>
      genes.forEach((value, gene) => {
        const height = Math.sign(value) * Math.sqrt(Math.abs(value) / most) * (ROW_HEIGHT / 2 - 2);
        pen.fillStyle = paints[row](gene);
        pen.fillRect(LABEL_WIDTH + gene * pitch, (row + 0.5) * ROW_HEIGHT, pitch > 4 ? pitch - 2 : pitch, -height || 1);
      }),
    );
    [pen.textAlign, pen.fillStyle, pen.font] = ["center", colours.text, "9px system-ui, sans-serif"];
    for (const gene of mutated) pen.fillText("▲", LABEL_WIDTH + (gene + 0.5) * pitch, 3.25 * ROW_HEIGHT);
  });
  const shown = child.length < family.genes ? `the first ${count(child.length)}` : `its ${count(child.length)}`;
  const hint = `Each bar is a gene, one number of the brain. The child takes each from one parent, and ${mutated.length} of ${shown} then changed at random.`;
  return (
    <Card title="One child and its parents" hint={hint}>
      <canvas
        ref={canvas}
        style={{ width: "100%", height: 3.5 * ROW_HEIGHT }}
        role="img"
        aria-label="The genes of two parents and their child"
      />
    </Card>
  );
}
