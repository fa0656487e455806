import { Button, Group, SegmentedControl, Stack, Text, TextInput } from "@mantine/core";

import { hasWebGL, ViewSwitch } from "../board/BoardView";
import { type Table, useTableState } from "../game/table";
import { Card, Hint } from "../parts";
import type { Change, Scene } from "../protocol";
import { count } from "../words";
import { Choice } from "./Choice";
import { focusBoard } from "./focus";
import { Problems } from "./Problems";

const BOARDS = { "2-D": ["6x6", "10x10", "20x20", "30x30"], "3-D": ["5x5x5"], "4-D": ["3^4"], "6-D": ["3^6", "10^6"] };

/** The setup, with the changes that are still on their way. */
function useWanted(table: Table, scene: Scene) {
  const wishes = useTableState(table, (state) => state.wishes);
  return Object.assign({ ...scene.setup }, ...wishes.filter((wish) => wish.type === "change")) as Scene["setup"];
}

export function WorldForm(props: { table: Table; scene: Scene; cubes: boolean; setCubes: (cubes: boolean) => void }) {
  const { table, scene } = props;
  const { setup, board } = scene;
  const wanted = useWanted(table, scene);
  const faults = useTableState(table, (state) => state.problems).map((problem) => problem.place);
  const change = (what: Omit<Change, "type">) => table.send({ type: "change", ...what });

  function submit(event: React.FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const { board: typed, seed } = Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>;
    change(typed === setup.board ? { seed } : { board: typed, seed });
    focusBoard();
  }

  return (
    <Card title="Board" aside={<Hint>{`${board.shape.length}-D, with ${count(board.cells)} cells`}</Hint>}>
      <Stack gap="xs">
        <Group gap="4px 12px">
          {Object.entries(BOARDS).map(([kind, boards]) => (
            <div key={kind} role="group" aria-label={`${kind} boards`}>
              <Text size="xs" c="dimmed">
                {kind}
              </Text>
              <Button.Group>
                {boards.map((name) => (
                  <Button
                    key={name}
                    size="compact-xs"
                    h={26}
                    px={6}
                    variant={name === wanted.board ? "filled" : "default"}
                    aria-pressed={name === wanted.board}
                    onClick={() => change({ board: name, seed: "" })}
                  >
                    {name}
                  </Button>
                ))}
              </Button.Group>
            </div>
          ))}
        </Group>
        <form onSubmit={submit} key={`${setup.board} ${setup.seed}`}>
          <Group gap="xs" align="end" wrap="nowrap">
            <TextInput
              name="board"
              label="Size"
              defaultValue={setup.board!}
              required
              withAsterisk={false}
              maxLength={100}
              flex={1}
            />
            <TextInput
              name="seed"
              label="Seed"
              defaultValue={setup.seed!}
              inputMode="numeric"
              maxLength={100}
              error={faults.includes("seed")}
              flex={1}
            />
            <Button type="submit" variant="default">
              Go
            </Button>
          </Group>
        </form>
        <Problems table={table} places={["board", "seed"]} />
        <Group gap="xs" grow preventGrowOverflow={false}>
          <SegmentedControl
            aria-label="Edges"
            data={["Walls", "Wrap"]}
            value={wanted.wrap ? "Wrap" : "Walls"}
            onChange={(edges) => change({ wrap: edges === "Wrap" })}
          />
          <ViewSwitch cubes={props.cubes} setCubes={props.setCubes} />
          <Choice
            aria-label="Rules"
            w={160}
            data={scene.rule_sets.map((value) => ({ value, label: `${value} rules` }))}
            value={wanted.rules}
            choose={(rules) => change({ rules })}
          />
        </Group>
        {props.cubes && !hasWebGL() && <Hint>This browser has no WebGL, so the board is shown flat.</Hint>}
      </Stack>
    </Card>
  );
}
