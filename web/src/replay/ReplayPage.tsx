/** A game or a race that has been played, with nothing behind it but its reel. */
import { ActionIcon, Group, NativeSelect, Text, VisuallyHidden } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-react";
import { useState } from "react";

import { BoardView, hasWebGL, ViewSwitch } from "../board/BoardView";
import { InsideCard, Thoughts } from "../inside/Inside";
import { Hint } from "../parts";
import { isForTheGame, useFocusReturn } from "../play/focus";
import { commandKey } from "../play/keyboard";
import { Verdict } from "../play/RaceResult";
import { SeatHeading } from "../play/SeatHeading";
import { SpeedSlider } from "../play/SpeedSlider";
import { Timeline } from "../play/Timeline";
import type { Reel } from "../protocol";
import { ColourSwitch } from "../theme";
import { ENDINGS } from "../words";
import type { Tape } from "./tape";
import { usePlayback } from "./usePlayback";

const LOGO = document.querySelector<HTMLLinkElement>("link[rel=icon]")!.href;

export function ReplayPage({ reel }: { reel: Reel }) {
  const playback = usePlayback(reel);
  const { tapes, step } = playback;
  const [cubes, setCubes] = useState(reel.board.shape.length > 2);
  const [looking, setLooking] = useState(tapes.length === 1);
  const thinkers = tapes.filter((tape) => tape.track.authors.some((author) => author.brain));

  const outcome = step === playback.longest ? reel.outcome : null;

  useFocusReturn();
  useWindowEvent("keydown", (event) => {
    const key = isForTheGame(event) && commandKey(event);
    if (key === "P" || key === " ") playback.toggle();
    else if (key === ".") playback.seek(step + 1);
    else if (key === ",") playback.seek(step - 1);
    else return;
    event.preventDefault();
  });

  return (
    <div className="replay">
      <header className="top">
        <div className="brand">
          <img src={LOGO} alt="" width={26} />
          <span>snakelab</span>
        </div>
        <Text size="sm" c="dimmed" flex={1} lh={1.2} lineClamp={2} pl="xs">
          {reel.about}
        </Text>
        <ColourSwitch />
      </header>
      <main className="split" data-wide={!thinkers.length}>
        <div className="card stage">
          <VisuallyHidden component="h1">{document.title}</VisuallyHidden>
          {outcome && <Verdict outcome={outcome} />}
          <div className="seats" data-many={tapes.length > 1}>
            {tapes.map(({ author, picture, insight }, seat) => (
              <section key={seat} className="seat" aria-label={`Game ${seat + 1}`}>
                <SeatHeading
                  player={author.player}
                  frame={picture.frame}
                  alone={tapes.length === 1}
                  place={outcome?.places[seat]}
                />
                <div
                  className="board"
                  tabIndex={-1}
                  data-head={picture.head}
                  data-food={picture.food}
                  data-length={picture.length}
                >
                  <BoardView
                    board={reel.board}
                    picture={picture}
                    cubes={cubes}
                    insight={looking && !picture.frame.ending ? insight : undefined}
                  />
                </div>
                <div className="caption">
                  {picture.frame.ending && (
                    <Text fw={700} role="status">
                      {ENDINGS[picture.frame.ending]}
                    </Text>
                  )}
                </div>
              </section>
            ))}
          </div>
          <Controls playback={playback} cubes={cubes} setCubes={setCubes} />
        </div>
        {thinkers.length > 0 && (
          <Inside dimensions={reel.board.shape.length} tapes={thinkers} on={looking} setOn={setLooking} />
        )}
      </main>
    </div>
  );
}

function Controls(props: {
  playback: ReturnType<typeof usePlayback>;
  cubes: boolean;
  setCubes: (on: boolean) => void;
}) {
  const { step, longest, playing, speed, setSpeed, seek, toggle } = props.playback;
  const [label, Icon] = playing ? ["Pause", Pause] : step < longest ? ["Go on", Play] : ["Play again", RotateCcw];
  return (
    <>
      <Timeline step={step} longest={longest} seek={seek} />
      <Group gap="8px 16px" justify="space-between">
        <Group gap={6}>
          <ActionIcon size="lg" aria-label={label} title="P" onClick={toggle}>
            <Icon size={18} />
          </ActionIcon>
          <ActionIcon size="lg" variant="default" aria-label="One move back" title="," onClick={() => seek(step - 1)}>
            <StepBack size={18} />
          </ActionIcon>
          <ActionIcon size="lg" variant="default" aria-label="One move" title="." onClick={() => seek(step + 1)}>
            <StepForward size={18} />
          </ActionIcon>
        </Group>
        {hasWebGL() && <ViewSwitch cubes={props.cubes} setCubes={props.setCubes} />}
        <SpeedSlider speed={speed} onChange={setSpeed} />
      </Group>
    </>
  );
}

function Inside(props: { tapes: Tape[]; dimensions: number; on: boolean; setOn: (on: boolean) => void }) {
  const { tapes, dimensions, on, setOn } = props;
  const [chosen, setChosen] = useState(0);
  const { track, author, picture, insight } = tapes[chosen];
  const missing =
    picture.frame.step === track.steps
      ? "This is the last position. Step back to see what led to it."
      : "The page has no look inside this move. Of a long game it keeps the start, and for a network the end.";
  return (
    <InsideCard on={on} setOn={setOn} about={author.brain?.about}>
      {tapes.length > 1 && (
        <NativeSelect
          aria-label="Agent"
          mb="sm"
          data={tapes.map((tape, index) => ({ value: String(index), label: tape.author.player.name }))}
          value={chosen}
          onChange={(event) => setChosen(Number(event.currentTarget.value))}
        />
      )}
      {insight ? (
        <Thoughts brain={author.brain!} insight={insight} dimensions={dimensions} last={!!picture.frame.ending} />
      ) : (
        <Hint>{missing}</Hint>
      )}
    </InsideCard>
  );
}
