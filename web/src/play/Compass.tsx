/** Above two dimensions: which group of axes the keys move along, and the way to the food along every axis. */
import { Button, Group, Kbd, Stack, Text, UnstyledButton } from "@mantine/core";
import { useState } from "react";

import { actionOf, groupCount } from "../board/geometry";
import { type Table, useTableState } from "../game/table";
import { Card } from "../parts";
import { Explanation } from "./Explanation";
import type { Steering } from "./useSteering";

const PAIRS = [
  ["A", "D"],
  ["W", "S"],
  ["Q", "E"],
];
const GROUP_NAMES = ["Within a cube", "Between cubes", "Between cubes of cubes", "One level further out"];

export function Compass({ table, steering }: { table: Table; steering: Steering }) {
  const dimensions = useTableState(table, (state) => state.scene!.board.shape.length);
  const [explaining, setExplaining] = useState(false);
  const groups = [...Array(groupCount(dimensions)).keys()];
  return (
    <Card
      title="The way to the food"
      hint={
        groups.length > 1 && "Number keys, or Ctrl + scroll, choose the group of axes that the six keys move along."
      }
      aside={
        dimensions > 3 && (
          <Button size="compact-xs" variant="subtle" onClick={() => setExplaining(true)}>
            How is 4-D drawn?
          </Button>
        )
      }
    >
      <Stack gap={6}>
        {groups.map((group) => {
          const current = group === steering.group;
          return (
            <Group
              key={group}
              gap={8}
              p={6}
              data-group={group + 1}
              bg={current ? "var(--mantine-primary-color-light)" : undefined}
              bdrs="md"
            >
              <Button
                size="compact-sm"
                variant={current ? "filled" : "default"}
                aria-pressed={current}
                onClick={() => steering.setGroup(group)}
              >
                {group + 1} · {GROUP_NAMES[group]}
              </Button>
              <Group gap={8} ml="auto" wrap="nowrap">
                {PAIRS.map(([minus, plus]) => {
                  const axis = actionOf(plus, group, dimensions);
                  const key = (name: string) => (
                    <UnstyledButton
                      disabled={!current}
                      opacity={current ? 1 : 0.55}
                      onClick={() => steering.steer(name)}
                    >
                      <Kbd>{name}</Kbd>
                    </UnstyledButton>
                  );
                  return (
                    axis !== null && (
                      <Group key={axis} gap={2} wrap="nowrap" data-axis={axis} data-keys={minus + plus}>
                        {key(minus)}
                        <Offset table={table} axis={axis} />
                        {key(plus)}
                      </Group>
                    )
                  );
                })}
              </Group>
            </Group>
          );
        })}
      </Stack>
      {explaining && <Explanation onClose={() => setExplaining(false)} />}
    </Card>
  );
}

/** Points at the key that leads toward the food, and says how many moves away it is. */
function Offset({ table, axis }: { table: Table; axis: number }) {
  const offset = useTableState(table, ({ scene, pictures }) => {
    const yours = scene!.players.findIndex((player) => !player.assist);
    return pictures[Math.max(yours, 0)].frame.food[axis] ?? 0;
  });
  return (
    <Text size="sm" fw={700} miw={30} ta="center" c={offset ? "orange.7" : "dimmed"} data-offset={offset}>
      {offset < 0 ? `◂${-offset}` : offset > 0 ? `${offset}▸` : "✓"}
    </Text>
  );
}
