import { Button, Group, Slider, Stack, Text } from "@mantine/core";
import { useEffect, useState } from "react";

import { linkTo } from "../address";
import { BoardView } from "../board/BoardView";
import { type Table, useTable, useTableState } from "../game/table";
import { api, useResource } from "../http";
import { Card, Hint, Problem, Waiting } from "../parts";
import type { Kept, RunInfo } from "../protocol";
import { count, ENDINGS } from "../words";

const LONGEST_LOOK = 8000; // milliseconds that an old champion plays on once there is a better one

export function Champion({ run }: { run: RunInfo }) {
  const table = useTable();
  const [wanted, setRound] = useState<number>();
  const [dragged, setDragged] = useState<number>();
  const training = run.state === "training";
  const rounds =
    useResource<Kept>(api("run/kept", { name: run.name }), training ? 3000 : 0, run.rounds > 0).data?.rounds ?? [];
  const round = wanted && rounds.includes(wanted) ? wanted : undefined; // It may have been thinned away.
  const agent = !run.rounds ? null : round ? `kept:${round}:${run.name}` : `run:${run.name}`;
  const over = useTableState(table, (state) => state.over);
  const scene = useTableState(table, (state) => state.scene);
  const [openedWith, setOpenedWith] = useState(run.champion_score);
  const outdone = !round && run.champion_score !== openedWith;

  const hurried = training && run.speed == null && !run.paused; // Every frame drawn is time taken from training.
  useEffect(() => table.send({ type: "speed", speed: hurried ? 6 : 12 }), [table, hurried]);
  useEffect(() => {
    if (agent) table.send({ type: "open", setup: { players: [agent] } });
  }, [table, agent]);
  useEffect(() => setOpenedWith(run.champion_score), [scene]); // eslint-disable-line react-hooks/exhaustive-deps
  useEffect(() => {
    if (!agent || !(over || outdone)) return;
    const timer = setTimeout(
      () => table.send({ type: "open", setup: { players: [agent] } }),
      over ? 1200 : LONGEST_LOOK,
    );
    return () => clearTimeout(timer);
  }, [table, agent, over, outdone, scene]);

  const word = run.unit === "generations" ? "generation" : "round";
  const name = (place: number) => (place < rounds.length ? `${word} ${count(rounds[place])}` : "the champion");
  const place = dragged ?? (round ? rounds.indexOf(round) : rounds.length);
  return (
    <Card
      title="The champion plays"
      hint={`Slide back to see the best of an earlier ${word}.`}
      aside={
        agent && (
          <Button size="compact-sm" variant="light" {...linkTo({ page: "play", agent, look: true })}>
            Look inside
          </Button>
        )
      }
    >
      <Stack gap="xs" data-champion>
        {agent ? <Playing table={table} /> : <Text size="sm">There is none until the first {word} is over.</Text>}
        <Group wrap="nowrap">
          <Slider
            flex={1}
            size="sm"
            max={Math.max(rounds.length, 1)}
            value={place}
            label={null}
            thumbLabel={`Which ${word}`}
            thumbValueText={name(place)}
            disabled={!rounds.length}
            onChange={setDragged}
            onChangeEnd={(to) => (setRound(rounds[to]), setDragged(undefined))}
          />
          <Text size="sm" w={130} data-shown>
            {name(place)}
          </Text>
        </Group>
      </Stack>
    </Card>
  );
}

function Playing({ table }: { table: Table }) {
  const { scene, pictures, busy, problems } = useTableState(table, (state) => state);
  if (!scene && problems.length) return <Problem text={problems[0].text} />;
  if (!scene) return <Waiting text={busy ?? "Starting a game…"} />;
  const { score, ending } = pictures[0].frame;
  return (
    <>
      <div className="square">
        <div className="board" data-player={scene.players[0].id}>
          <BoardView board={scene.board} picture={pictures[0]} />
        </div>
      </div>
      <Text size="sm" ta="center">
        Score <b>{score}</b>
        {ending && ` · ${ENDINGS[ending]}`}
      </Text>
      {problems.length > 0 && <Hint>{problems[0].text}</Hint>}
    </>
  );
}
