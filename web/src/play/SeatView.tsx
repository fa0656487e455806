import { Anchor, Button, Group, Text } from "@mantine/core";
import { memo, useEffect } from "react";

import { BoardView, hasWebGL } from "../board/BoardView";
import { type Table, type TableState, useTableState, YOU } from "../game/table";
import { Waiting } from "../parts";
import { count, ENDINGS } from "../words";
import { SeatHeading } from "./SeatHeading";
import { crossOf, type Steering } from "./useSteering";

const CRASHES = ["wall", "body"];
const TOUCH = matchMedia("(hover: none) and (pointer: coarse)");

/** The best score of this player in this world, kept by the browser. A game that changed hands counts for nobody. */
function useBest(key: string, score: number, counts: boolean): number {
  const best = Math.max(Number(localStorage.getItem(key)) || 0, counts ? score : 0);
  useEffect(() => localStorage.setItem(key, String(best)), [key, best]);
  return best;
}

export function SeatView(props: { table: Table; seat: number; cubes: boolean; steering: Steering }) {
  const { table, steering } = props;
  const state = useTableState(table, (whole) => whole);
  const { scene, players, pictures, insight, outcome } = state;
  const { board, setup } = scene!;
  const seat = Math.min(props.seat, players.length - 1);
  const [player, picture] = [players[seat], pictures[seat]];
  const { score, ending } = picture.frame;
  const [yours, alone, deep] = [player.id === YOU, players.length === 1, board.shape.length > 2];
  const world = [setup.board, setup.wrap, setup.rules, setup.home].join(" ").trim();
  const best = useBest(`best ${player.id} ${world}`, score, player.alone);
  const swipeable = yours && !(props.cubes && hasWebGL());
  const uncounted = alone && !player.alone && (
    <>
      Took over after move {count(player.since)}, so this game doesn't count for Best.{" "}
      <Anchor component="button" inherit onClick={() => table.newGame()}>
        Start one that does
      </Anchor>
    </>
  );

  return (
    <section className="seat" aria-label={`Game ${seat + 1}`}>
      <SeatHeading
        player={player}
        frame={picture.frame}
        alone={alone}
        best={alone ? best : undefined}
        place={outcome?.places[seat]}
        about={uncounted || undefined}
      />
      <div
        className="board"
        tabIndex={0}
        role="application"
        aria-label={`Board. Steer with the arrow keys, or ${crossOf(steering)}.`}
        data-steered={yours}
        data-head={picture.head}
        {...(swipeable ? steering.swipes : {})}
      >
        <BoardView
          board={board}
          picture={picture}
          cubes={props.cubes}
          keys={yours && deep ? steering.keys : undefined}
          insight={seat === 0 && (!ending || CRASHES.includes(ending)) ? insight : undefined}
        />
      </div>
      <div className="caption">
        {seat === 0 && (state.lost || state.busy) ? (
          <Waiting text={state.lost ? "The connection is lost. Trying again…" : state.busy!} />
        ) : ending ? (
          <Ending table={table} seat={seat} ending={ending} alone={alone} />
        ) : alone && !yours && TOUCH.matches ? (
          <Anchor component="button" size="sm" fw={600} onClick={() => table.playYourself()}>
            Play yourself, and steer by touch
          </Anchor>
        ) : (
          <Text size="sm" ta="center" data-prompt>
            {prompt(state, yours, deep, crossOf(steering))}
          </Text>
        )}
      </div>
    </section>
  );
}

function prompt({ status, players, step, longest }: TableState, yours: boolean, deep: boolean, cross: string): string {
  if (!yours && players.length > 1) return "";
  if (step < longest) return `Wound back from move ${count(longest)}. ${cross} take over, and drop the later moves.`;
  if (yours && status?.waiting) return deep ? "Press or tap a marked key" : `Press an arrow key or ${cross}, or swipe`;
  if (status?.paused) return "Paused. Space goes on, and . makes one move.";
  return yours ? "Space pauses." : `Press an arrow key or ${cross} to take over.`;
}

const Ending = memo(function Ending(props: { table: Table; seat: number; ending: string; alone: boolean }) {
  const { table, seat, ending } = props;
  const look = props.alone
    ? { size: "compact-sm", variant: "default" }
    : { size: "compact-xs", variant: "default", h: 24, px: 5 };
  return (
    <Group gap={props.alone ? 6 : 4} justify="center">
      <Text fw={700} size={props.alone ? "md" : "sm"} role="status" mr={4}>
        {ENDINGS[ending]}
      </Text>
      {props.alone && (
        <Button size="compact-sm" onClick={() => table.newGame()}>
          Play again
        </Button>
      )}
      {CRASHES.includes(ending) && (
        <Button
          {...look}
          title="Go back to the last move at which the tail could still be reached"
          onClick={() => table.send({ type: "rescue", seat })}
        >
          Last way out
        </Button>
      )}
      <Button {...look} onClick={() => table.send({ type: "save", seat, kind: "record" })}>
        Download
      </Button>
      <Button {...look} onClick={() => table.send({ type: "save", seat, kind: "gif" })}>
        Save GIF
      </Button>
    </Group>
  );
});
