import { ActionIcon, Button, Group, Slider, Switch } from "@mantine/core";
import { FileDown, Pause, Play, StepForward } from "lucide-react";
import { useEffect, useState } from "react";

import { type Table, useTableState } from "../game/table";
import { type Speed, SpeedSlider } from "./SpeedSlider";

/** `byTurns` is whether the game should be turn-based until the player says otherwise. */
export function Controls({ table, byTurns }: { table: Table; byTurns: boolean }) {
  const paused = useTableState(table, (state) => state.paused);
  const [speed, setSpeed] = useState<Speed>(9);
  const [chosen, setChosen] = useState<boolean>();
  const turnBased = chosen ?? byTurns;
  useEffect(() => table.send({ type: "speed", speed: turnBased ? 0 : speed }), [table, speed, turnBased]);

  return (
    <>
      <Timeline table={table} />
      <Group gap="8px 16px" justify="space-between">
        <Group gap={6}>
          <ActionIcon size="lg" aria-label={paused ? "Go on" : "Pause"} title="P" onClick={() => table.togglePause()}>
            {paused ? <Play size={18} /> : <Pause size={18} />}
          </ActionIcon>
          <ActionIcon
            size="lg"
            variant="default"
            aria-label="One move"
            title="."
            onClick={() => table.send({ type: "step" })}
          >
            <StepForward size={18} />
          </ActionIcon>
          <Button variant="default" h={34} px="xs" title="N" onClick={() => table.newGame()}>
            New game
          </Button>
          <ActionIcon
            size="lg"
            variant="default"
            aria-label="Save as a page"
            title="Save as a page that plays with no server"
            onClick={() => table.send({ type: "save", seat: 0, kind: "page" })}
          >
            <FileDown size={18} />
          </ActionIcon>
        </Group>
        <Switch label="Turn-based" checked={turnBased} onChange={(event) => setChosen(event.currentTarget.checked)} />
        <SpeedSlider speed={speed} onChange={setSpeed} disabled={turnBased} />
      </Group>
    </>
  );
}

function Timeline({ table }: { table: Table }) {
  // While a game runs at its latest move the slider stays full, so it needn't be drawn for every tick.
  const live = useTableState(table, (state) => state.step === state.longest && !state.paused && !state.over);
  useTableState(table, (state) => (live ? state.step >> 6 || Math.sign(state.step) : state.step));
  const { step, longest } = table.state;
  return (
    <Slider
      size="sm"
      color="gray"
      max={Math.max(longest, 1)}
      value={step}
      onChange={(to) => table.seek(to)}
      onFocus={() => live && table.togglePause()}
      label={(move) => `move ${move}`}
      thumbLabel="Move"
    />
  );
}
