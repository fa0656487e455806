/** Playing and racing: the same games, one or several. */
import { Stack } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { useEffect, useState } from "react";

import { remember } from "../address";
import { useTable, useTableState, YOU } from "../game/table";
import { LiveInside } from "../inside/Inside";
import { Hint, Waiting } from "../parts";
import type { Lab, Setup } from "../protocol";
import { Compass, CompassCard } from "./Compass";
import { Controls } from "./Controls";
import { Explanation } from "./Explanation";
import { MAX_SEATS, Players } from "./Players";
import { Problems } from "./Problems";
import { RaceResult } from "./RaceResult";
import { SeatView } from "./SeatView";
import { TryNext } from "./TryNext";
import { useSteering } from "./useSteering";
import { WorldForm } from "./WorldForm";

const LONGEST_NAME = 400;

function setupFrom(query: URLSearchParams, usual: string[]): Setup {
  const text = (key: string) => query.get(key)?.slice(0, LONGEST_NAME);
  const players = query.getAll("agent").map((name) => name.slice(0, LONGEST_NAME));
  return {
    players: players.length ? players.slice(0, MAX_SEATS) : usual,
    board: text("board"),
    rules: text("rules"),
    home: text("home"),
    seed: text("seed"),
    wrap: query.has("wrap") ? query.get("wrap") === "true" : null,
  };
}

export function PlayPage({ lab, query, ...props }: { lab: Lab; query: URLSearchParams; race: boolean }) {
  const table = useTable();
  const scene = useTableState(table, (state) => state.scene);
  const busy = useTableState(table, (state) => state.busy);
  const playing = useTableState(table, ({ players }) => players.some((player) => player.id === YOU));
  const race = props.race || query.getAll("agent").length > 1;
  const dimensions = scene?.board.shape.length ?? 2;
  const [view, setView] = useState<{ cubes: boolean; dimensions: number }>();
  const cubes = view?.dimensions === dimensions ? view.cubes : dimensions > 2;
  const steering = useSteering(table, dimensions, race);
  const narrow = useMediaQuery("(max-width: 1000px)", false, { getInitialValueInEffect: false });

  useEffect(() => {
    const usual = race ? [lab.first_agent, "greedy"] : [lab.first_agent];
    table.send({ type: "open", setup: setupFrom(query, usual), mend: true });
  }, [table, query, race, lab]);

  useEffect(() => {
    if (!scene) return;
    const { players, ...rest } = scene.setup;
    remember({ page: race ? "race" : "play", agent: players, ...rest });
  }, [scene, race]);

  const padInStage = narrow && playing && dimensions > 2;
  return (
    <div className="split">
      <div className="card stage" data-pad={padInStage}>
        <RaceResult table={table} />
        {scene ? (
          <div className="seats" data-many={scene.players.length > 1}>
            {scene.players.map((_, seat) => (
              <SeatView key={seat} table={table} seat={seat} cubes={cubes} steering={steering} />
            ))}
          </div>
        ) : (
          <Stack flex={1} justify="center" mih={300}>
            <Waiting text={busy ?? "Starting the game…"} />
          </Stack>
        )}
        {padInStage && <Compass table={table} steering={steering} />}
        <Problems table={table} places={scene ? ["game"] : undefined} />
        {scene && <Controls table={table} playing={playing} />}
      </div>
      {scene && (
        <Stack gap="sm">
          {!race && narrow && <TryNext lab={lab} />}
          <Players table={table} scene={scene} race={race} />
          {dimensions > 2 && playing && (
            <CompassCard dimensions={dimensions} cubes={cubes}>
              {!padInStage && <Compass table={table} steering={steering} />}
            </CompassCard>
          )}
          {!race && !playing && <LiveInside table={table} opened={query.has("look")} />}
          <WorldForm table={table} scene={scene} cubes={cubes} setCubes={(on) => setView({ cubes: on, dimensions })} />
          {!race && !narrow && <TryNext lab={lab} />}
          <Hint>
            Keys: Space pause, . one move, N new game{!race && ", H hand over"}. This page's address reopens the same
            game.
          </Hint>
        </Stack>
      )}
      {dimensions > 3 && <Explanation />}
    </div>
  );
}
