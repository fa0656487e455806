/** A game or a race that has been played, with nothing behind it but its reel. */
import { ActionIcon, Group, NativeSelect, SegmentedControl, Slider, Switch, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-react";
import { useState } from "react";

import { BoardView, hasWebGL } from "../board/BoardView";
import { Thoughts } from "../inside/Inside";
import { Card, Hint } from "../parts";
import { SeatHeading } from "../play/SeatHeading";
import { SpeedSlider } from "../play/SpeedSlider";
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
  const thinkers = tapes.filter((tape) => tape.track.brain);

  useWindowEvent("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const free = !(event.target as HTMLElement).closest("button, input, select");
    if (event.key.toUpperCase() === "P" || (event.key === " " && free)) playback.toggle();
    else if (event.key === ".") playback.seek(step + 1);
    else if (event.key === ",") playback.seek(step - 1);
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
          <div className="seats" data-many={tapes.length > 1}>
            {tapes.map(({ track, picture, insight }, seat) => (
              <section key={seat} className="seat" aria-label={`Game ${seat + 1}`}>
                <SeatHeading player={track.player} frame={picture.frame} alone={tapes.length === 1} />
                <div className="board" data-head={picture.head} data-food={picture.food} data-length={picture.length}>
                  <BoardView
                    board={reel.board}
                    picture={picture}
                    cubes={cubes}
                    insight={looking ? insight : undefined}
                  />
                  <div className="veil" data-low>
                    {picture.frame.ending && (
                      <Text fw={700} role="status">
                        {ENDINGS[picture.frame.ending]}
                      </Text>
                    )}
                  </div>
                </div>
              </section>
            ))}
          </div>
          <Controls playback={playback} cubes={cubes} setCubes={setCubes} />
        </div>
        {thinkers.length > 0 && <Inside tapes={thinkers} on={looking} setOn={setLooking} />}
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
      <Slider
        size="sm"
        color="gray"
        max={Math.max(longest, 1)}
        value={step}
        onChange={seek}
        label={(move) => `move ${move}`}
        thumbLabel="Move"
      />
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
        {hasWebGL() && (
          <SegmentedControl
            aria-label="View"
            data={["Flat", "3-D"]}
            value={props.cubes ? "3-D" : "Flat"}
            onChange={(view) => props.setCubes(view === "3-D")}
          />
        )}
        <SpeedSlider speed={speed} onChange={setSpeed} />
      </Group>
    </>
  );
}

function Inside({ tapes, on, setOn }: { tapes: Tape[]; on: boolean; setOn: (on: boolean) => void }) {
  const [chosen, setChosen] = useState(0);
  const { track, picture, insight } = tapes[chosen];
  const missing =
    picture.frame.step === track.steps
      ? "This is the last position. Step back to see what led to it."
      : "The page has no look inside this move. Of a long game it keeps the start, and for a network the end.";
  return (
    <Card
      title="Look inside"
      hint={on ? track.brain!.about : "See what it senses, and why it moves as it does."}
      aside={<Switch aria-label="Look inside" checked={on} onChange={(event) => setOn(event.currentTarget.checked)} />}
    >
      {on && tapes.length > 1 && (
        <NativeSelect
          aria-label="Agent"
          mb="sm"
          data={tapes.map((tape, index) => ({ value: String(index), label: tape.track.player.name }))}
          value={chosen}
          onChange={(event) => setChosen(Number(event.currentTarget.value))}
        />
      )}
      {on && (insight ? <Thoughts brain={track.brain!} insight={insight} /> : <Hint>{missing}</Hint>)}
    </Card>
  );
}
