import { Badge, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { Figure } from "../parts";
import type { Frame, Player } from "../protocol";
import { ASSISTS, count, PLACES } from "../words";

/** Who plays a game, and how it stands. `alone` is whether it is the only game on screen. */
export function SeatHeading(props: {
  player: Player;
  frame: Frame;
  alone: boolean;
  best?: number;
  place?: number;
  /** In place of the line about the player. */
  about?: ReactNode;
}) {
  const { player, alone, best, place } = props;
  const { score, step } = props.frame;
  const takeOver = player.since > 0 && ` Took over after move ${count(player.since)}.`;
  return (
    <>
      <Group justify="space-between" gap="4px 16px" align="start">
        <div style={{ minWidth: 0, flex: alone ? "1 1 220px" : "1 1 120px" }}>
          <Group gap="2px var(--mantine-spacing-xs)">
            {place && (
              <Badge variant={place === 1 ? "filled" : "default"} tt="none" flex="none" data-place>
                {PLACES[place - 1]}
              </Badge>
            )}
            <Text fw={700} size={alone ? "xl" : "md"} lh={1.2} truncate title={player.about} data-player>
              {player.name}
            </Text>
            {player.assist && (
              <Badge
                variant="default"
                tt="none"
                fw={500}
                flex="none"
                title={ASSISTS[player.assist]}
                visibleFrom={alone ? undefined : "sm"}
              >
                assist: {player.assist}
              </Badge>
            )}
          </Group>
          <Text size={alone ? "sm" : "xs"} c="dimmed" lineClamp={2} data-about data-brief={!alone}>
            {props.about ?? player.about}
            {!props.about && takeOver}
          </Text>
        </div>
        <Group gap={alone ? "lg" : "md"} wrap="nowrap">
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
