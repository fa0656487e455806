/** Keys, the wheel and swipes. */
import { useWindowEvent } from "@mantine/hooks";
import { useCallback, useMemo, useRef, useState } from "react";

import { actionOf, groupCount } from "../board/geometry";
import type { MarkedKeys } from "../board/pins";
import type { Table } from "../game/table";
import { focusBoard, isForTheGame, useFocusReturn } from "./focus";
import { commandKey, steeringKey, useLegend } from "./keyboard";

const SWIPE_PIXELS = 24;
const WHEEL = { passive: false, capture: true };

export function useSteering(table: Table, dimensions: number, race: boolean) {
  const [wanted, setGroup] = useState(0);
  const clamp = (group: number) => Math.min(Math.max(group, 0), groupCount(dimensions) - 1);
  const group = clamp(wanted);
  const legend = useLegend();

  const press = useCallback(
    (key: string, inGroup = group) => {
      const action = actionOf(key, inGroup, dimensions);
      if (action !== null) table.send({ type: "key", action });
    },
    [table, group, dimensions],
  );

  useFocusReturn();
  useWindowEvent("keydown", (event) => {
    if (!table.state.scene || !isForTheGame(event)) return;
    const [steering, key] = [steeringKey(event), commandKey(event) ?? ""];
    if (steering && actionOf(steering, group, dimensions) !== null) press(steering);
    else if (/^[1-9]$/.test(key)) setGroup(clamp(Number(key) - 1));
    else if (key === "P" || key === " ") table.send({ type: "pause" });
    else if (key === ".") table.send({ type: "step" });
    else if (key === "N") table.newGame();
    else if (key === "H" && !race) table.send({ type: "hand", seat: 0 });
    else if (!steering) return;
    event.preventDefault();
    if (steering) focusBoard();
  });

  const turnedAt = useRef(-Infinity);
  useWindowEvent(
    "wheel",
    (event) => {
      if (!event.ctrlKey || dimensions <= 2) return;
      event.preventDefault(); // The browser would zoom the page,
      event.stopPropagation(); // and the camera the board.
      if (!event.deltaY || event.timeStamp - turnedAt.current < 150) return; // A touchpad sends a flood.
      turnedAt.current = event.timeStamp;
      setGroup(clamp(group + Math.sign(event.deltaY)));
    },
    WHEEL,
  );

  const from = useRef([0, 0]);
  const swipes = {
    onTouchStart: ({ touches }: React.TouchEvent) => void (from.current = [touches[0].clientX, touches[0].clientY]),
    onTouchMove({ touches }: React.TouchEvent) {
      const [across, down] = [touches[0].clientX - from.current[0], touches[0].clientY - from.current[1]];
      if (Math.hypot(across, down) < SWIPE_PIXELS) return;
      from.current = [touches[0].clientX, touches[0].clientY];
      press(Math.abs(across) > Math.abs(down) ? (across > 0 ? "D" : "A") : down > 0 ? "S" : "W");
    },
  };
  const keys = useMemo((): MarkedKeys => ({ group, legend, press }), [group, legend, press]);
  return { keys, setGroup, press, swipes };
}

export type Steering = ReturnType<typeof useSteering>;

/** Like "W A S D". */
export const crossOf = ({ keys }: Steering) => [..."WASD"].map((key) => keys.legend[key]).join(" ");
