/** Above two dimensions: which group of axes the keys move along, and the way to the food along every axis. */
import { Button, Group, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";

import { actionOf, groupCount } from "../board/geometry";
import { type Table, useTableState, YOU } from "../game/table";
import { Card } from "../parts";
import { Explanation } from "./Explanation";
import type { Steering } from "./useSteering";

const PAIRS = [
  ["A", "D"],
  ["W", "S"],
  ["Q", "E"],
];
const GROUP_NAMES = ["Within a cube", "Between cubes", "Between cubes of cubes", "One level further out"];

export function CompassCard(props: { dimensions: number; cubes: boolean; children: ReactNode }) {
  const [explaining, setExplaining] = useState(false);
  const hints = [
    "Orange counts the moves to the food, and points at the key. A red key is fatal.",
    props.dimensions > 3 && "Number keys, or Ctrl + scroll, choose the group of axes that the keys move along.",
    !props.cubes && "The third pair of keys goes to the slice before and after.",
  ];
  const explain = (
    <Button size="compact-xs" variant="subtle" onClick={() => setExplaining(true)}>
      How is 4-D drawn?
    </Button>
  );
  return (
    <Card title="The way to the food" hint={hints.filter(Boolean).join(" ")} aside={props.dimensions > 3 && explain}>
      {props.children}
      {explaining && <Explanation onClose={() => setExplaining(false)} />}
    </Card>
  );
}

export function Compass({ table, steering }: { table: Table; steering: Steering }) {
  const frame = useTableState(
    table,
    ({ players, pictures }) => pictures[players.findIndex(({ id }) => id === YOU)]?.frame,
  );
  if (!frame) return null;
  const dimensions = frame.food.length;
  const groups = [...Array(groupCount(dimensions)).keys()];

  function key(name: string, group: number) {
    const fatal = !frame.ending && ((frame.fatal >> actionOf(name, group, dimensions)!) & 1) === 1;
    const printed = steering.keys.legend[name];
    return (
      <button
        className="key"
        data-fatal={fatal}
        aria-label={`${printed}, ${GROUP_NAMES[group].toLowerCase()}${fatal ? ", fatal" : ""}`}
        onClick={() => (steering.setGroup(group), steering.press(name, group))}
      >
        {printed}
        {fatal && <small>✕</small>}
      </button>
    );
  }

  return (
    <Stack gap={4} role="group" aria-label="The keys">
      {groups.map((group) => {
        const current = group === steering.keys.group;
        return (
          <div key={group} className="axes" data-group={group + 1} data-current={current}>
            {groups.length > 1 && (
              <Button
                size="compact-xs"
                variant={current ? "filled" : "default"}
                aria-pressed={current}
                onClick={() => steering.setGroup(group)}
              >
                {group + 1} · {GROUP_NAMES[group]}
              </Button>
            )}
            <div className="pairs">
              {PAIRS.map(([minus, plus]) => {
                const axis = actionOf(plus, group, dimensions);
                return (
                  axis !== null && (
                    <Group key={axis} gap={0} wrap="nowrap" data-axis={axis} data-keys={minus + plus}>
                      {key(minus, group)}
                      <Offset offset={frame.food[axis]} />
                      {key(plus, group)}
                    </Group>
                  )
                );
              })}
            </div>
          </div>
        );
      })}
    </Stack>
  );
}

/** Points at the key that leads toward the food, and says how many moves away it is. */
function Offset({ offset }: { offset: number }) {
  return (
    <Text size="sm" fw={700} miw={28} ta="center" c={offset ? "var(--food-text)" : "dimmed"} data-offset={offset}>
      {offset < 0 ? `◂${-offset}` : offset > 0 ? `${offset}▸` : "✓"}
    </Text>
  );
}
