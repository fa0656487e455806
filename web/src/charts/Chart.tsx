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
}

// Lines differ in their dashes as well as their colours.
const DASHES = [[], [7, 4], [2, 3], [10, 3, 2, 3], [4, 4]];

export function Chart(props: { lines: Line[]; xLabel: string; name: string; percent?: boolean; height?: number }) {
  const { lines, xLabel, percent, height = 200 } = props;
  const { ref, width } = useElementSize<HTMLDivElement>();
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const colours = useColours();
  const labels = JSON.stringify(lines.map((line) => [line.label, !!line.band]));

  useEffect(() => {
    const format = (value: number) => (percent ? `${Math.round(100 * value)}%` : short(value));
    const axis = { stroke: colours.faint, grid: { stroke: colours.line, width: 1 }, ticks: { show: false } };
    const kinds = JSON.parse(labels) as [string, boolean][];
    const banded = kinds.flatMap(([, band], index) => (band ? [index] : []));
    const edges = banded.flatMap(() =>
      [0, 1].map(() => ({ class: "band-edge", width: 0, spanGaps: true, points: { show: false } })),
    );
    const series = kinds.map(([label], index) => ({
      label,
      stroke: SERIES[index % SERIES.length],
      dash: DASHES[index % DASHES.length],
      width: 2,
      spanGaps: true,
      points: { size: 4 },
      value: (_: uPlot, value: number | null) => (value === null ? "" : format(value)),
    }));
    const options: uPlot.Options = {
      width,
      height,
      scales: { x: { time: false }, y: { range: (_, __, most) => [0, percent ? 1 : 1.05 * most || 1] } },
      axes: [
        { ...axis, size: 30, values: (_, ticks) => ticks.map(short) },
        { ...axis, size: 46, values: (_, ticks) => ticks.map(format) },
      ],
      series: [
        { label: `across: ${xLabel}`, value: (_, value) => (value === null ? "" : short(value)) },
        ...series,
        ...edges,
      ],
      bands: banded.map((index, n) => ({
        series: [series.length + 2 * n + 2, series.length + 2 * n + 1],
        fill: `${SERIES[index % SERIES.length]}26`,
      })),
      legend: { markers: { dash: (_, index) => ["solid", "dashed", "dotted"][(index - 1) % 3] ?? "solid" } },
      cursor: { drag: { x: false } },
    };
    const made = (plot.current = new uPlot(options, [[], ...[...series, ...edges].map(() => [])], holder.current!));
    return () => made.destroy();
  }, [labels, xLabel, percent, colours, width, height]);

  useEffect(() => {
    const edges = lines.flatMap((line) => line.band?.map((edge) => ({ x: line.x, y: edge })) ?? []);
    if (lines.length) plot.current!.setData(uPlot.join([...lines, ...edges].map((line) => [line.x, line.y])));
  }, [lines, xLabel, percent, colours, width, height]);

  return <div ref={useMergedRef(ref, holder)} role="img" aria-label={props.name} style={{ overflow: "hidden" }} />;
}
