import { ActionIcon, Button, Group, Switch } from "@mantine/core";
import { FileDown, Pause, Play, StepForward } from "lucide-react";
import { type Table, useTableState, useWish } from "../game/table";
import { SpeedSlider } from "./SpeedSlider";
import { Timeline } from "./Timeline";

/** `playing` is whether one of the games is a person's. */
export function Controls({ table, playing }: { table: Table; playing: boolean }) {
  const status = useTableState(table, (state) => state.status);
  const [speed, turns] = [useWish(table, "speed"), useWish(table, "turns")];
  const paused = status?.paused;
  const turnBased = turns?.on ?? status?.by_turns ?? false;
  return (
    <>
      <LiveTimeline table={table} />
      <Group gap="8px 16px" justify="space-between">
        <Group gap={6}>
          <ActionIcon
            size="lg"
            aria-label={paused ? "Go on" : "Pause"}
            title="P or Space"
            onClick={() => table.send({ type: "pause" })}
          >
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
        {playing && (
          <Switch
            label="Turn-based"
            checked={turnBased}
            onChange={(event) => table.send({ type: "turns", on: event.currentTarget.checked })}
          />
        )}
        <SpeedSlider
          speed={(speed ?? status)?.speed ?? null}
          fastest={status?.fastest}
          onChange={(to) => table.send({ type: "speed", speed: to })}
          disabled={turnBased && !!status?.fastest}
        />
      </Group>
    </>
  );
}

function LiveTimeline({ table }: { table: Table }) {
  const step = useTableState(table, (state) => state.step);
  const longest = useTableState(table, (state) => state.longest);
  const wish = useWish(table, "seek");
  return (
    <Timeline
      step={wish?.step ?? step}
      longest={longest}
      seek={(to) => table.seek(to)}
      onFocus={() => step === longest && !table.state.status?.waiting && table.send({ type: "pause", paused: true })}
    />
  );
}
