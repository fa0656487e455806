/** Who gets the keys: the board, unless someone is typing, or is going through the controls by keyboard. */
import { useWindowEvent } from "@mantine/hooks";

const TYPING = "input:not([type=checkbox], [type=radio], [readonly]), select, [aria-expanded=true], [role=dialog]";
const USES_ARROWS = "[role=slider], [role=grid], [type=radio], [role=combobox]";
const USES_SPACE = "button, a, input";

export function focusBoard() {
  const board = document.querySelector<HTMLElement>(".board[data-steered=true]") ?? document.querySelector(".board");
  board?.focus({ preventScroll: true });
}

/** Whether a key is meant for the game, and not for the control that has the focus. */
export function isForTheGame({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const within = (controls: string) => !!(target as HTMLElement).closest(controls);
  if (ctrlKey || metaKey || altKey || within(TYPING)) return false;
  return !(key.startsWith("Arrow") ? within(USES_ARROWS) : key === " " && within(USES_SPACE));
}

/**
 * A control that was clicked or tapped doesn't keep the focus, so the next key can't work it again. The timeline does:
 * an arrow that was meant to adjust it would otherwise take the game over, and drop its later moves.
 */
export function useFocusReturn() {
  useWindowEvent("click", (event) => {
    if (event.detail === 0) return; // It came from the keyboard.
    setTimeout(() => {
      const active = document.activeElement;
      if (active?.matches(`${USES_SPACE}, [role=slider]:not([aria-label=Move])`) && !active.closest(TYPING))
        focusBoard();
    });
  });
}
