import { useElementSize, useMergedRef } from "@mantine/hooks";
import { useEffect, useRef } from "react";
import uPlot from "uplot";

import { SERIES, useColours } from "../board/colours";
import { short } from "../words";

export interface Line {
  label: string;
  x: number[];
  y: number[];
  /** The lower and upper edges of a band around it. */
  band?: [number[], number[]];
  /** Which colour and dashes it has; by default, its place among the lines. */
  look?: number;
}

// Lines differ in their dashes as well as their colours.
const DASHES = [[], [7, 4], [2, 3], [10, 3, 2, 3], [4, 4]];
const MARKERS = ["solid", "dashed", "dotted", "dashed", "dashed"];
const WHOLE_STEPS = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

/** `whole` is whether the values across are counts. Bands may run off the top, so that a wide one flattens no line. */
export function Chart(props: {
  lines: Line[];
  xLabel: string;
  name: string;
  whole?: boolean;
  percent?: boolean;
  height?: number;
}) {
  const { lines, xLabel, whole, percent, height = 200 } = props;
  const { ref, width } = useElementSize<HTMLDivElement>();
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const colours = useColours();
  const labels = JSON.stringify(lines.map((line, index) => [line.label, !!line.band, line.look ?? index]));

  useEffect(() => {
    const format = (value: number) => (percent ? `${Math.round(100 * value)}%` : short(value));
    const axis = { stroke: colours.faint, grid: { stroke: colours.line, width: 1 }, ticks: { show: false } };
    const kinds = JSON.parse(labels) as [string, boolean, number][];
    const banded = kinds.flatMap(([, band], index) => (band ? [index] : []));
    const edges = banded.flatMap(() =>
      [0, 1].map(() => ({ class: "band-edge", auto: false, width: 0, spanGaps: true, points: { show: false } })),
    );
    const series = kinds.map(([label, , look]) => ({
      label,
      stroke: SERIES[look % SERIES.length],
      dash: DASHES[look % DASHES.length],
      width: 2,
      spanGaps: true,
      points: { size: 4 },
      value: (_: uPlot, value: number | null) => (value === null ? "" : format(value)),
    }));
    const options: uPlot.Options = {
      width,
      height,
      scales: {
        x: { time: false },
        y: { range: (_, __, most) => [0, percent ? 1 : (banded.length ? 1.2 : 1.05) * most || 1] },
      },
      axes: [
        { ...axis, size: 30, space: 60, ...(whole && { incrs: WHOLE_STEPS }), values: (_, ticks) => ticks.map(short) },
        { ...axis, size: 52, values: (_, ticks) => ticks.map(format) },
      ],
      series: [
        { label: `across: ${xLabel}`, value: (_, value) => (value === null ? "" : short(value)) },
        ...series,
        ...edges,
      ],
      bands: banded.map((index, n) => ({
        series: [series.length + 2 * n + 2, series.length + 2 * n + 1],
        fill: `${series[index].stroke}26`,
      })),
      legend: { markers: { dash: (_, index) => MARKERS[(kinds[index - 1]?.[2] ?? 0) % DASHES.length] } },
      cursor: { drag: { x: false } },
    };
    const made = (plot.current = new uPlot(options, [[], ...[...series, ...edges].map(() => [])], holder.current!));
    Object.assign(holder.current!, { plot: made }); // For tests, and for anyone curious in the console.
    return () => made.destroy();
  }, [labels, xLabel, whole, percent, colours, width, height]);

  useEffect(() => {
    const edges = lines.flatMap((line) => line.band?.map((edge) => ({ x: line.x, y: edge })) ?? []);
    if (lines.length) plot.current!.setData(uPlot.join([...lines, ...edges].map((line) => [line.x, line.y])));
  }, [lines, xLabel, whole, percent, colours, width, height]);

  return <div ref={useMergedRef(ref, holder)} role="img" aria-label={props.name} style={{ overflow: "hidden" }} />;
}
