/** Keys that steer are known by their place, so that they form the same cross on every keyboard. */
import { useWindowEvent } from "@mantine/hooks";
import { useEffect, useState } from "react";

import { KEYS } from "../board/geometry";

const ARROWS: Record<string, string> = { ArrowUp: "W", ArrowLeft: "A", ArrowDown: "S", ArrowRight: "D" };
const BY_PLACE: Record<string, string> = { Period: ".", Comma: "," };

const placeOf = (code: string) => /^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? BY_PLACE[code];

/** W, A, S, D, Q or E: the key that is in that place on an English keyboard, or an arrow. */
export function steeringKey({ key, code }: KeyboardEvent): string | undefined {
  return ARROWS[key] ?? (placeOf(code) in KEYS ? placeOf(code) : undefined);
}

/** A digit by its place; anything else by its letter, or by its place if the alphabet isn't Latin. */
export function commandKey({ key, code }: KeyboardEvent): string | undefined {
  return code.startsWith("Digit") || !/^[ -~]$/.test(key) ? placeOf(code) : key.toUpperCase();
}

type LayoutReader = { keyboard?: { getLayoutMap(): Promise<Map<string, string>> } };

/** What is printed on each steering key, like Z for W in France. Few browsers tell, so it also learns from typing. */
export function useLegend(): Record<string, string> {
  const [legend, setLegend] = useState(() => Object.fromEntries(Object.keys(KEYS).map((key) => [key, key])));
  function learn(printed: string, code: string) {
    const [place, letter] = [placeOf(code), printed.toUpperCase()];
    // Keyboards of other alphabets have the English letters on them too.
    if (place in KEYS && /^[!-~]$/.test(letter))
      setLegend((before) => (before[place] === letter ? before : { ...before, [place]: letter }));
  }
  useWindowEvent("keydown", (event) => event.altKey || learn(event.key, event.code));
  useEffect(() => {
    (navigator as LayoutReader).keyboard?.getLayoutMap().then(
      (layout) => layout.forEach(learn),
      () => {}, // It is refused inside a frame.
    );
  }, []);
  return legend;
}
