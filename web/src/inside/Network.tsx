import { useColours } from "../board/colours";
import { useCanvas } from "../board/useCanvas";
import type { Brain, Insight } from "../protocol";

const ROW = 11.5;
const FONT = "10px system-ui, sans-serif";
const LEVELS = 5;
const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-9);

/** Named inputs on the left, then each layer's units, with their activations and the weights between them. */
export function Network({ brain, insight }: { brain: Brain; insight: Insight }) {
  const colours = useColours();
  const values = [insight.inputs, ...insight.layers];
  const canvas = useCanvas((pen, width, height) => {
    pen.font = FONT;
    const left = Math.min(largest(brain.inputs.map((name) => pen.measureText(name).width)), width * 0.42) + 42;
    const x = (layer: number) => left + ((width - 72 - left) * layer) / brain.layers.length;
    const y = (layer: number, unit: number) => {
      const pitch = Math.min(height / values[layer].length, 40);
      return height / 2 + (unit - (values[layer].length - 1) / 2) * pitch;
    };

    brain.layers.forEach(({ weights }, layer) => {
      // Lines of one sign and strength are one path, which is far cheaper than a stroke for each.
      const paths = Array.from({ length: 2 * LEVELS }, () => new Path2D());
      const [heaviest, liveliest] = [largest(weights.flat()), largest(values[layer])];
      const few = weights.length * weights[0].length < 100;
      weights.forEach((row, to) =>
        row.forEach((weight, from) => {
          const share = Math.abs(weight) / heaviest;
          const level = Math.min(
            Math.floor((LEVELS + 1) * share * Math.abs(values[layer][from] / liveliest)),
            LEVELS - 1,
          );
          if (level === 0 && share < 0.4 && !few) return;
          const path = paths[2 * level + Number(weight < 0)];
          path.moveTo(x(layer), y(layer, from));
          path.lineTo(x(layer + 1), y(layer + 1, to));
        }),
      );
      paths.forEach((path, index) => {
        pen.strokeStyle = index % 2 ? colours.negative : colours.positive;
        pen.globalAlpha = (few ? 0.2 : 0.09) + 0.17 * (index >> 1);
        pen.stroke(path);
      });
    });

    pen.textBaseline = "middle";
    values.forEach((units, layer) => {
      const most = layer ? largest(units) : Math.max(largest(units), 1);
      units.forEach((value, unit) => {
        pen.beginPath();
        pen.arc(x(layer), y(layer, unit), 4.5, 0, 2 * Math.PI);
        [pen.globalAlpha, pen.fillStyle, pen.strokeStyle] = [1, colours.floor, colours.dot];
        pen.fill();
        pen.stroke();
        [pen.globalAlpha, pen.fillStyle] = [Math.abs(value) / most, value < 0 ? colours.negative : colours.positive];
        pen.fill();
        [pen.globalAlpha, pen.fillStyle] = [1, value ? colours.text : colours.faint];
        pen.textAlign = layer ? "left" : "right";
        if (layer === 0) {
          pen.fillText(brain.inputs[unit], left - 40, y(0, unit), left - 42);
          pen.fillText(String(Number(value.toFixed(2))), left - 9, y(0, unit));
        } else if (layer === brain.layers.length) {
          const chosen = unit === insight.output;
          pen.font = `${chosen ? "bold " : ""}${FONT}`;
          pen.fillText(brain.layers[layer - 1].shown[unit], x(layer) + 11, y(layer, unit));
          if (!chosen) return;
          pen.beginPath();
          pen.arc(x(layer), y(layer, unit), 7.5, 0, 2 * Math.PI);
          pen.strokeStyle = colours.text;
          pen.stroke();
        }
      });
    });
  });
  const height = Math.max(ROW * largest(values.map((units) => units.length)), 140);
  const described = brain.inputs.map((name, index) => `${name} ${insight.inputs[index]}`).join(", ");
  const followed = brain.layers.at(-1)!.shown[insight.output ?? -1] ?? "none";
  return (
    <canvas
      ref={canvas}
      style={{ width: "100%", height }}
      role="img"
      aria-label={`The network. Its inputs: ${described}. It follows the output: ${followed}`}
    />
  );
}
