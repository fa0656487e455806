/** Playing and racing: the same games, one or several. */
import { Stack } from "@mantine/core";
import { useEffect, useRef, useState } from "react";

import { remember } from "../address";
import { type Setup, useTable, useTableState } from "../game/table";
import { Inside } from "../inside/Inside";
import { Problem, Waiting } from "../parts";
import type { Lab } from "../protocol";
import { Compass } from "./Compass";
import { Controls } from "./Controls";
import { Explanation } from "./Explanation";
import { Players } from "./Players";
import { SeatView } from "./SeatView";
import { useSteering, YOU } from "./useSteering";
import { WorldForm } from "./WorldForm";

function setupFrom(query: URLSearchParams, usual: string[]): Setup {
  const optional = <T,>(key: string, read: (text: string) => T) => (query.has(key) ? read(query.get(key)!) : null);
  return {
    players: query.has("agent") ? query.getAll("agent") : usual,
    board: query.get("board"),
    rules: query.get("rules"),
    home: query.get("home"),
    wrap: optional("wrap", (text) => text === "true"),
    seed: optional("seed", Number),
  };
}

export function PlayPage({ lab, query, race }: { lab: Lab; query: URLSearchParams; race: boolean }) {
  const table = useTable();
  const scene = useTableState(table, (state) => state.scene);
  const busy = useTableState(table, (state) => state.busy);
  const problem = useTableState(table, (state) => state.problem);
  const [cubes, setCubes] = useState<boolean>();
  const dimensions = scene?.board.shape.length ?? 2;
  const playing = !!scene?.players.some((player) => player.id === YOU);

  const yourMove = useTableState(table, ({ scene, pictures, step, longest }) =>
    pictures.some(({ frame }, seat) => scene!.players[seat].id === YOU && !frame.ending && step === longest),
  );

  const [badLink, setBadLink] = useState<string>();
  useEffect(() => {
    if (scene || !problem || badLink) return;
    setBadLink(problem);
    table.open({ players: [lab.first_agent] });
  }, [table, scene, problem, badLink, lab]);

  useEffect(() => {
    table.open(setupFrom(query, race ? [lab.first_agent, "greedy"] : [lab.first_agent]));
  }, [table, query, race, lab]);

  const lastAgent = useRef<Pick<Setup, "players" | "board">>(undefined);
  useEffect(() => {
    if (!table.setup) return;
    const { players, ...rest } = table.setup;
    remember({ page: race ? "race" : "play", agent: players, ...rest });
    if (players[0] !== YOU) lastAgent.current = { players, board: rest.board };
  }, [table, scene, race]);

  function swap() {
    const agent = lastAgent.current?.board === scene?.board.name ? lastAgent.current?.players[0] : undefined;
    if (!race) table.send({ type: "hand", seat: 0, player: playing ? (agent ?? "greedy") : YOU });
  }
  const steering = useSteering(table, dimensions, swap);

  return (
    <div className="split">
      <div className="card stage">
        <Problem
          text={problem ?? badLink}
          onClose={scene && (() => (table.update({ problem: undefined }), setBadLink(undefined)))}
        />
        {scene ? (
          <div className="seats" data-many={scene.players.length > 1}>
            {scene.players.map((_, seat) => (
              <SeatView key={seat} table={table} seat={seat} cubes={cubes} steering={steering} />
            ))}
          </div>
        ) : (
          <Stack flex={1} justify="center" mih={300}>
            {!problem && <Waiting text={busy ?? "Starting the game…"} />}
          </Stack>
        )}
        <Controls table={table} byTurns={yourMove && dimensions > 2} />
      </div>
      {scene && (
        <Stack>
          <Players table={table} scene={scene} race={race} swap={swap} />
          {dimensions > 2 && <Compass table={table} steering={steering} />}
          {!race && !playing && <Inside table={table} />}
          <WorldForm table={table} scene={scene} lab={lab} cubes={cubes ?? dimensions > 2} setCubes={setCubes} />
        </Stack>
      )}
      {dimensions > 3 && <Explanation />}
    </div>
  );
}
