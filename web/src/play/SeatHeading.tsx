import { Badge, Group, Text } from "@mantine/core";

import { Figure } from "../parts";
import type { Frame, Player } from "../protocol";
import { ASSISTS, count } from "../words";

/** Who plays a game, and how it stands. `alone` is whether it is the only game on screen. */
export function SeatHeading(props: { player: Player; frame: Frame; alone: boolean; best?: number }) {
  const { player, alone, best } = props;
  const { score, step } = props.frame;
  return (
    <>
      <Group justify="space-between" gap="4px 16px">
        <Group gap="xs" wrap="nowrap" miw={0} flex={alone ? "1 1 220px" : "1 1 120px"}>
          <Text fw={700} size={alone ? "xl" : "md"} truncate>
            {player.name}
          </Text>
          {player.assist && (
            <Badge
              variant="light"
              color="gray"
              tt="none"
              flex="none"
              title={ASSISTS[player.assist]}
              visibleFrom={alone ? undefined : "sm"}
            >
              assist: {player.assist}
            </Badge>
          )}
        </Group>
        <Group gap={alone ? "xl" : "md"} wrap="nowrap">
          <Figure label="Score">{count(score)}</Figure>
          {best !== undefined && <Figure label="Best">{count(best)}</Figure>}
          <Figure label="Moves">{count(step)}</Figure>
        </Group>
      </Group>
      {player.caveat && (
        <Text size="sm" c="dimmed" role="note">
          {player.caveat}
        </Text>
      )}
    </>
  );
}
