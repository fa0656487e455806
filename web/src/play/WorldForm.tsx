import { Button, Group, NativeSelect, SegmentedControl, Stack, TextInput } from "@mantine/core";

import { hasWebGL } from "../board/BoardView";
import type { Table } from "../game/table";
import { api, get } from "../http";
import { Card, Hint } from "../parts";
import type { AgentInfo, Lab, Scene } from "../protocol";
import { focusBoard, YOU } from "./useSteering";

const BOARDS = ["6x6", "10x10", "20x20", "30x30", "5x5x5", "3^4", "3^6", "10^6"];

export function WorldForm(props: {
  table: Table;
  scene: Scene;
  lab: Lab;
  cubes: boolean;
  setCubes: (cubes?: boolean) => void;
}) {
  const { table, scene } = props;

  /** An agent that can't play the new board makes way for one that can play any. */
  async function changeBoard(board: string, seed: number | null = null) {
    try {
      const able = await get<AgentInfo[]>(api("agents", { board, wrap: scene.board.wrap }));
      const players = scene.players.map(({ id }) =>
        id === YOU || able.some((agent) => agent.id === id) ? id : "greedy",
      );
      table.open({ ...table.setup, players, board, seed });
      props.setCubes(undefined);
      focusBoard();
    } catch (error) {
      table.update({ problem: (error as Error).message });
    }
  }

  function submit(event: React.FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const seed = form.get("seed") ? Number(form.get("seed")) : null;
    if (form.get("board") !== scene.board.name) return changeBoard(String(form.get("board")), seed);
    table.open({ ...table.setup!, seed });
    focusBoard();
  }

  return (
    <Card title="Board">
      <Stack gap="xs">
        <Group gap={4}>
          {BOARDS.map((board) => (
            <Button
              key={board}
              size="compact-xs"
              variant={board === scene.board.name ? "filled" : "default"}
              onClick={() => changeBoard(board)}
            >
              {board}
            </Button>
          ))}
        </Group>
        <form onSubmit={submit} key={`${scene.board.name} ${scene.seed}`}>
          <Group gap="xs" align="end" wrap="nowrap">
            <TextInput
              name="board"
              label="Size"
              defaultValue={scene.board.name}
              required
              withAsterisk={false}
              flex={1}
            />
            <TextInput
              name="seed"
              label="Seed"
              defaultValue={scene.seed}
              inputMode="numeric"
              pattern="\d{0,15}"
              flex={1}
            />
            <Button type="submit" variant="default">
              Go
            </Button>
          </Group>
        </form>
        <Group gap="xs" grow preventGrowOverflow={false}>
          <SegmentedControl
            aria-label="Edges"
            data={["Walls", "Wrap"]}
            value={scene.board.wrap ? "Wrap" : "Walls"}
            onChange={(edges) => table.open({ ...table.setup!, wrap: edges === "Wrap" })}
          />
          <SegmentedControl
            aria-label="View"
            data={["Flat", "3-D"]}
            value={props.cubes && hasWebGL() ? "3-D" : "Flat"}
            onChange={(view) => props.setCubes(view === "3-D")}
          />
          <NativeSelect
            aria-label="Rules"
            data={props.lab.rules.map((value) => ({ value, label: `${value} rules` }))}
            value={scene.rules}
            onChange={(event) => table.open({ ...table.setup!, rules: event.currentTarget.value })}
          />
        </Group>
        {props.cubes && !hasWebGL() && <Hint>This browser has no WebGL, so the board is shown flat.</Hint>}
        <Hint>Keys: P pause, . one move, N new game, H hand over. This page's address reopens the same game.</Hint>
      </Stack>
    </Card>
  );
}
