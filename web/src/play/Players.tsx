import { Anchor, Button, CloseButton, Group, Select, Stack, Switch } from "@mantine/core";

import { type Table, useTableState } from "../game/table";
import { api, useResource } from "../http";
import { Card, Hint } from "../parts";
import type { AgentInfo, Scene } from "../protocol";
import { focusBoard, YOU } from "./useSteering";

const MAX_SEATS = 4;
const SEARCH = /^search:(\d+):/;
const DEPTH = 12;
const GROUPS = { bot: "Your bots", "built-in": "Built in", run: "Your runs", file: "Loaded" };

export function Players(props: { table: Table; scene: Scene; race: boolean; swap: () => void }) {
  const { table, scene, race } = props;
  const { board, players } = scene;
  const agents = useResource<AgentInfo[]>(api("agents", { board: board.name, wrap: board.wrap })).data ?? [];
  const rewound = useTableState(table, (state) => state.step < state.longest);
  const ids = players.map((player) => player.id);
  const plainIds = ids.map((id) => id.replace(SEARCH, ""));
  const own = agents.find((agent) => agent.id === plainIds[0])?.board;

  function choicesFor(seat: number) {
    const listed = ids[seat] === YOU || agents.some((agent) => agent.id === plainIds[seat]);
    return [
      { value: YOU, label: "You", disabled: ids.includes(YOU) && ids[seat] !== YOU },
      ...(listed ? [] : [{ value: plainIds[seat], label: players[seat].name }]),
      ...Object.entries(GROUPS).map(([group, label]) => ({
        group: label,
        items: agents.filter((agent) => agent.group === group).map((agent) => ({ value: agent.id, label: agent.name })),
      })),
    ];
  }

  function hand(seat: number, player: string) {
    table.send({ type: "hand", seat, player });
    focusBoard();
  }

  function choose(seat: number, player: string) {
    if (!race && !table.state.over) return hand(seat, player);
    table.open({ ...table.setup, players: ids.with(seat, player) });
    focusBoard();
  }

  function lookAhead(seat: number) {
    const depth = SEARCH.exec(ids[seat])?.[1];
    return (
      <Switch
        label={race ? "Search" : `Search ${depth ?? DEPTH} moves ahead`}
        checked={!!depth}
        onChange={() => choose(seat, depth ? plainIds[seat] : `search:${DEPTH}:${ids[seat]}`)}
      />
    );
  }

  const hint = race
    ? "Everyone gets the same start and, while there is room, the same food."
    : "Hand the game over at any move. A steering key takes it back.";
  return (
    <Card title={race ? "Who races" : "Who plays"} hint={hint}>
      <Stack gap="xs">
        {players.map((player, seat) => (
          <Group key={seat} gap="xs" wrap="nowrap">
            <Select
              flex={1}
              aria-label={race ? `Player ${seat + 1}` : "Player"}
              data={choicesFor(seat)}
              value={plainIds[seat]}
              allowDeselect={false}
              maxDropdownHeight={380}
              onChange={(id) => id && choose(seat, id)}
            />
            {race && player.can_search && lookAhead(seat)}
            {rewound && (player.id === YOU || !ids.includes(YOU)) ? (
              <Button onClick={() => hand(seat, YOU)}>Take over here</Button>
            ) : (
              !race && (
                <Button variant="light" title="H" onClick={props.swap}>
                  {player.id === YOU ? "Hand back" : "Take over"}
                </Button>
              )
            )}
            {race && players.length > 1 && (
              <CloseButton
                aria-label={`Remove player ${seat + 1}`}
                onClick={() => table.open({ ...table.setup, players: ids.toSpliced(seat, 1) })}
              />
            )}
          </Group>
        ))}
        {!race && players[0].can_search && lookAhead(0)}
        {race && players.length < MAX_SEATS && (
          <Button variant="light" onClick={() => table.open({ ...table.setup, players: [...ids, "greedy"] })}>
            Add a player
          </Button>
        )}
        {!race && own && own !== board.name && (
          <Hint>
            It learned on {own}.{" "}
            <Anchor component="button" size="sm" onClick={() => table.open({ players: ids })}>
              Watch it there
            </Anchor>
          </Hint>
        )}
      </Stack>
    </Card>
  );
}
