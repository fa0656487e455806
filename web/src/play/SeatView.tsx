import { Button, Group, Stack, Text } from "@mantine/core";
import { memo, useEffect } from "react";

import { BoardView } from "../board/BoardView";
import { type Table, useTableState } from "../game/table";
import { Waiting } from "../parts";
import { ENDINGS } from "../words";
import { SeatHeading } from "./SeatHeading";
import { focusBoard, type Steering, YOU } from "./useSteering";

/** The best score of this player in this world, kept by the browser. A game that changed hands counts for nobody. */
function useBest(key: string, score: number, counts: boolean): number {
  const best = Math.max(Number(localStorage.getItem(key)) || 0, counts ? score : 0);
  useEffect(() => localStorage.setItem(key, String(best)), [key, best]);
  return best;
}

export function SeatView(props: { table: Table; seat: number; cubes?: boolean; steering: Steering }) {
  const { table, seat, steering } = props;
  const { scene, pictures, insight, waiting, busy, over } = useTableState(table, (state) => state);
  const { board, players, rules } = scene!;
  const player = players[Math.min(seat, players.length - 1)];
  const picture = pictures[Math.min(seat, players.length - 1)];
  const { score, ending } = picture.frame;
  const [yours, alone, deep] = [player.id === YOU, players.length === 1, board.shape.length > 2];
  const best = useBest(`best ${player.id} ${board.name} ${board.wrap} ${rules}`, score, player.alone);
  const swipeable = yours && !(props.cubes ?? deep);

  return (
    <section className="seat" aria-label={`Game ${seat + 1}`}>
      <SeatHeading player={player} frame={picture.frame} alone={alone} best={alone ? best : undefined} />
      <div
        className="board"
        tabIndex={0}
        role="application"
        aria-label="Board. Steer with the arrow keys, or W A S D."
        data-steered={yours}
        data-head={picture.head}
        {...(swipeable ? steering.swipes : {})}
      >
        <BoardView
          board={board}
          picture={picture}
          cubes={props.cubes}
          group={yours && deep ? steering.group : undefined}
          insight={seat === 0 && !ending ? insight : undefined}
        />
        <div className="veil" data-low={!busy}>
          {busy && seat === 0 ? (
            <Waiting text={busy} />
          ) : ending ? (
            <Ending table={table} seat={seat} ending={ending} all={over && alone} />
          ) : (
            waiting &&
            yours && <Text size="sm">{deep ? "Press one of the marked keys" : "Press an arrow key, or swipe"}</Text>
          )}
        </div>
      </div>
    </section>
  );
}

const Ending = memo(function Ending(props: { table: Table; seat: number; ending: string; all: boolean }) {
  const { table, seat, ending } = props;
  return (
    <Stack gap={6}>
      <Text fw={700} role="status">
        {ENDINGS[ending]}
      </Text>
      <Group gap={6} justify="center" onClick={focusBoard}>
        {props.all && (
          <Button size="compact-sm" onClick={() => table.newGame()}>
            Play again
          </Button>
        )}
        {["wall", "body"].includes(ending) && (
          <Button
            size="compact-sm"
            variant="default"
            title="Go back to the last move at which the tail could still be reached"
            onClick={() => table.send({ type: "rescue", seat })}
          >
            Last way out
          </Button>
        )}
        <Button size="compact-sm" variant="default" onClick={() => table.send({ type: "save", seat, kind: "record" })}>
          Download
        </Button>
        <Button size="compact-sm" variant="default" onClick={() => table.send({ type: "save", seat, kind: "gif" })}>
          Save GIF
        </Button>
      </Group>
    </Stack>
  );
});
