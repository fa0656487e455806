import { Group, Stack, Text, VisuallyHidden } from "@mantine/core";
import { memo, useId, useState } from "react";

import { useColours } from "../board/colours";
import type { TableInfo } from "../protocol";
import { ARROWS, distinctly } from "../words";

const PLACES: Record<string, number[]> = { left: [0, 1], up: [1, 0], right: [2, 1], down: [1, 2] };
const COMPASS: Record<string, string> = { N: "north", E: "east", S: "south", W: "west" };
const VERDICTS = {
  unvisited: "never met",
  sensible: "sensible",
  poor: "not sensible",
  trapped: "no safe move",
};
const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -16, ArrowDown: 16 };

const blockedSides = (sides: string[], state: number) => sides.filter((_, place) => state & (8 >> place));

/** The head, with the sides that are blocked and, if given, where the food lies. */
const StatePicture = memo(function StatePicture({ blocked, food }: { blocked: string; food?: string }) {
  const colours = useColours();
  const toward = (less: string, more: string) =>
    1.5 + 1.85 * (Number(food!.includes(more)) - Number(food!.includes(less)));
  return (
    <svg
      viewBox={food ? "-0.8 -0.8 4.6 4.6" : "0 0 3 3"}
      width={food && 84}
      style={{ flex: "none" }}
      role="img"
      aria-label={`Blocked: ${blocked || "nothing"}`}
    >
      {Object.entries(PLACES).map(([side, [x, y]]) => (
        <rect
          key={side}
          x={x + 0.05}
          y={y + 0.05}
          width={0.9}
          height={0.9}
          rx={0.2}
          fill={blocked.includes(side) ? colours.faint : colours.floor}
        />
      ))}
      <circle cx={1.5} cy={1.5} r={0.4} fill={colours.neck} />
      {food && <circle cx={toward("W", "E")} cy={toward("N", "S")} r={0.32} fill={colours.food} />}
    </svg>
  );
});

function explain(table: TableInfo, state: number): string {
  const { move, verdict, scores } = table.states[state];
  const blocked = blockedSides(table.sides, state);
  const food = [...table.directions[state >> 4]].map((letter) => COMPASS[letter]).join("-");
  const situation = `The food is to the ${food}, and ${blocked.length ? `blocked: ${blocked.join(", ")}` : "nothing is blocked"}.`;
  if (!move) return `${situation} The snake has never met this.`;
  const all = table.moves.map((name, index) => `${ARROWS[name]}\u00a0${distinctly(scores, 1)[index]}`).join(", ");
  return `${situation} Its best move is ${move} (${VERDICTS[verdict]}). Scores: ${all}`;
}

/** A cell for each situation, showing its best move. Pointing at one, or the arrow keys, explain it. */
export function QTable({ table, state, when = "Now" }: { table: TableInfo; state?: number | null; when?: string }) {
  const [pointed, setPointed] = useState<number>();
  const id = useId();
  const shown = pointed ?? state ?? 0;
  const columns = [...Array(16).keys()];

  function move(event: React.KeyboardEvent) {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    setPointed((shown + KEY_STEPS[event.key] + table.states.length) % table.states.length);
  }

  return (
    <Stack gap={6}>
      <table
        className="qtable"
        role="grid"
        tabIndex={0}
        aria-label="The Q-table"
        aria-activedescendant={`${id}${shown}`}
        onKeyDown={move}
        onBlur={() => setPointed(undefined)}
        onMouseLeave={() => setPointed(undefined)}
      >
        <thead>
          <tr>
            <th>
              <VisuallyHidden>Where the food lies</VisuallyHidden>
            </th>
            {columns.map((blocked) => (
              <th key={blocked}>
                <StatePicture blocked={blockedSides(table.sides, blocked).join(", ")} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.directions.map((direction, row) => (
            <tr key={direction}>
              <th>{direction}</th>
              {columns.map((column) => {
                const index = 16 * row + column;
                const cell = table.states[index];
                return (
                  <td
                    key={column}
                    id={`${id}${index}`}
                    className="verdict"
                    data-verdict={cell.verdict}
                    data-current={index === state}
                    aria-selected={index === pointed}
                    aria-label={`${cell.move ?? ""} ${VERDICTS[cell.verdict]}`}
                    onMouseEnter={() => setPointed(index)}
                  >
                    {cell.move && ARROWS[cell.move]}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <Group gap="2px 14px">
        {Object.entries(VERDICTS).map(([verdict, words]) => (
          <Text key={verdict} size="xs" c="dimmed">
            <span className="verdict" data-verdict={verdict} />
            {words}
          </Text>
        ))}
      </Group>
      {state !== null && state !== undefined && (
        <Group wrap="nowrap" gap="sm" mih={84}>
          <StatePicture blocked={blockedSides(table.sides, state).join(", ")} food={table.directions[state >> 4]} />
          <Text size="sm" data-now>
            <b>{when}: </b>
            {explain(table, state)}
          </Text>
        </Group>
      )}
      <Text size="xs" c="dimmed" mih="2lh" data-pointed>
        {pointed === undefined ? "Point at a cell to have it explained." : `That cell: ${explain(table, pointed)}`}
      </Text>
    </Stack>
  );
}
