import { Anchor, Button, CloseButton, Group, Stack, Switch, Text } from "@mantine/core";

import { type Table, useTableState, useWish, YOU } from "../game/table";
import { api, useResource } from "../http";
import { Card, Hint } from "../parts";
import type { AgentInfo, Choose, Scene } from "../protocol";
import { Choice } from "./Choice";
import { Problems } from "./Problems";

export const MAX_SEATS = 4;
const SEARCH = /^search:(\d+):/;
const DEPTH = 12;
const GROUPS = { bot: "Your bots", "built-in": "Built in", run: "Your runs", file: "Loaded" };

export function Players({ table, scene, race }: { table: Table; scene: Scene; race: boolean }) {
  const { setup } = scene;
  const agents = useResource<AgentInfo[]>(api("agents", { board: setup.board, wrap: setup.wrap })).data ?? [];
  const players = useTableState(table, (state) => state.players);
  const { learned, id, can_search: canSearch } = players[0];
  const renumbering = !!useWish(table, "remove"); // Until that is done, a seat's number would mean another player.
  const hint = race && "Everyone gets the same start and, while there is room, the same food.";
  return (
    <Card title={race ? "Who races" : "Who plays"} hint={hint}>
      <Stack gap="xs">
        {players.map((player, seat) => (
          <Group key={seat} gap="xs" wrap="nowrap" inert={renumbering} opacity={renumbering ? 0.5 : 1}>
            <PlayerChoice table={table} seat={seat} race={race} agents={agents} />
            {race && player.can_search && <Search table={table} seat={seat} race />}
            <TakeOver table={table} seat={seat} race={race} />
            {race && players.length > 1 && (
              <CloseButton
                aria-label={`Remove player ${seat + 1}`}
                onClick={() => table.send({ type: "remove", seat })}
              />
            )}
          </Group>
        ))}
        <Problems table={table} places={["players"]} />
        {race && players.length < MAX_SEATS && (
          <Button variant="light" onClick={() => table.send({ type: "add" })}>
            Add a player
          </Button>
        )}
        {!race && id !== YOU && (
          <Group justify="space-between" gap="xs">
            <Button onClick={() => table.playYourself()}>Play yourself</Button>
            {canSearch && <Search table={table} seat={0} race={false} />}
          </Group>
        )}
        {!race && learned && (
          <Hint>
            It learned on {learned}, and may do worse here.{" "}
            <Anchor component="button" size="sm" onClick={() => table.send({ type: "open", setup: { players: [id] } })}>
              Watch it there
            </Anchor>
          </Hint>
        )}
      </Stack>
    </Card>
  );
}

interface SeatProps {
  table: Table;
  seat: number;
  race: boolean;
}

/** Its player, and the latest choice for it that is still on its way. */
function useSeat({ table, seat }: SeatProps) {
  const players = useTableState(table, (state) => state.players);
  const wish = useTableState(table, ({ wishes }) =>
    wishes.findLast((each): each is Choose => each.type === "choose" && each.seat === seat),
  );
  return { players, player: players[Math.min(seat, players.length - 1)], wish };
}

function PlayerChoice({ agents, ...props }: SeatProps & { agents: AgentInfo[] }) {
  const { table, seat, race } = props;
  const { players, player, wish } = useSeat(props);
  const id = player.id.replace(SEARCH, "");
  const listed = id === YOU || agents.some((agent) => agent.id === id);
  const choices = [
    { value: YOU, label: "You", disabled: id !== YOU && players.some((other) => other.id === YOU) },
    ...(listed ? [] : [{ value: id, label: player.name }]),
    ...Object.entries(GROUPS).map(([group, label]) => ({
      group: label,
      items: agents.filter((agent) => agent.group === group).map((agent) => ({ value: agent.id, label: agent.name })),
    })),
  ];
  return (
    <Choice
      flex={1}
      aria-label={race ? `Player ${seat + 1}` : "Player"}
      data={choices}
      value={wish?.player ?? id}
      choose={(chosen) => table.send({ type: "choose", seat, player: chosen, afresh: race })}
      comboboxProps={{ width: 350, position: "bottom-start" }}
      renderOption={({ option }) => (
        <div style={{ overflowWrap: "anywhere" }}>
          <Text size="sm" fw={600} data-name>
            {option.label}
          </Text>
          <Text size="xs">{agents.find((agent) => agent.id === option.value)?.about}</Text>
        </div>
      )}
    />
  );
}

function Search(props: SeatProps) {
  const { table, seat, race } = props;
  const { player, wish } = useSeat(props);
  const depth = wish ? wish.search : Number(SEARCH.exec(player.id)?.[1]);
  return (
    <Switch
      label={race ? "Search" : `Search ${depth || DEPTH} moves ahead`}
      checked={!!depth}
      onChange={() => table.send({ type: "choose", seat, search: depth ? 0 : DEPTH, afresh: race })}
    />
  );
}

function TakeOver(props: SeatProps) {
  const { table, seat, race } = props;
  const { players, player } = useSeat(props);
  const rewound = useTableState(table, (state) => state.step < state.longest);
  const over = useTableState(table, (state) => !!state.pictures[seat]?.frame.ending);
  const hand = (to?: string) => () => table.send({ type: "hand", seat, player: to });
  if (rewound && !over && (player.id === YOU || players.every((other) => other.id !== YOU)))
    return <Button onClick={hand(YOU)}>Take over here</Button>;
  return (
    !race && (
      <Button variant="light" title="H" disabled={over} onClick={hand()}>
        {player.id === YOU ? "Hand back" : "Take over"}
      </Button>
    )
  );
}
