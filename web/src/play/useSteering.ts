/** Keys, the wheel and swipes. */
import { useWindowEvent } from "@mantine/hooks";
import { useRef, useState } from "react";

import { actionOf, groupCount, KEYS } from "../board/geometry";
import type { Table } from "../game/table";

export const YOU = "you";
const ARROWS: Record<string, string> = { ArrowUp: "W", ArrowLeft: "A", ArrowDown: "S", ArrowRight: "D" };
const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select, [role=dialog]";
const USES_ARROWS = "[role=slider], [role=grid], [type=radio]";
const SWIPE_PIXELS = 24;
const WHEEL = { passive: false, capture: true };

/** So that keys steer, and don't work whichever control was used last. */
export function focusBoard() {
  const board = document.querySelector<HTMLElement>(".board[data-steered=true]") ?? document.querySelector(".board");
  board?.focus({ preventScroll: true });
}

export function useSteering(table: Table, dimensions: number, swap: () => void) {
  const [wanted, setGroup] = useState(0);
  const clamp = (group: number) => Math.min(Math.max(group, 0), groupCount(dimensions) - 1);
  const group = clamp(wanted);

  /** A direction also takes a single game from its agent, and goes on from where your own game was wound back to. */
  function steer(key: string) {
    const { scene, pictures, step, longest } = table.state;
    const action = actionOf(key, group, dimensions);
    if (!scene || action === null) return;
    const yours = scene.players.findIndex((player) => player.id === YOU);
    const seat = scene.players.length === 1 ? 0 : yours;
    if (seat < 0 || pictures[seat].frame.ending) return;
    if (yours < 0 || step < longest) table.send({ type: "hand", seat, player: YOU });
    table.send({ type: "key", action });
  }

  useWindowEvent("keydown", (event) => {
    const target = event.target as HTMLElement;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest(TYPING)) return;
    if (event.key in ARROWS && target.closest(USES_ARROWS)) return;
    const key = ARROWS[event.key] ?? event.key.toUpperCase();
    if (key in KEYS) steer(key);
    else if (/^[1-9]$/.test(key)) setGroup(clamp(Number(key) - 1));
    else if (key === "P" || (key === " " && !target.closest("button, a, input"))) table.togglePause();
    else if (key === ".") table.send({ type: "step" });
    else if (key === "N") table.newGame();
    else if (key === "H") swap();
    else return;
    event.preventDefault();
  });

  useWindowEvent("click", (event) => {
    if (event.detail > 0 && document.activeElement?.matches("[role=slider], [type=radio]")) focusBoard();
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
      steer(Math.abs(across) > Math.abs(down) ? (across > 0 ? "D" : "A") : down > 0 ? "S" : "W");
    },
  };
  return { group, setGroup, steer, swipes };
}

export type Steering = ReturnType<typeof useSteering>;
