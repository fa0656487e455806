/** The labels that both views put over a board: rings for the head and the food, and where each key leads. */
import type { Picture } from "../game/picture";
import { actionOf, KEYS, placeOf } from "./geometry";

export interface Pin {
  kind: "head" | "food" | "key" | "sensed";
  place: number[];
  cell: number | null;
  key?: string;
  fatal?: boolean;
}

/** `group` is that of the keys, or undefined if nobody is steering. */
export function pinsOf(picture: Picture, shape: number[], steps: number[][], rings: boolean, group?: number): Pin[] {
  const pin = (kind: Pin["kind"], cell: number): Pin => ({ kind, cell, place: placeOf(cell, shape, steps) });
  const pins = rings ? [pin("head", picture.head), ...(picture.food === null ? [] : [pin("food", picture.food)])] : [];
  if (group === undefined || picture.frame.ending) return pins;
  for (const key of Object.keys(KEYS)) {
    const action = actionOf(key, group, shape.length);
    if (action === null) continue;
    const marker = { ...pin("key", picture.head + picture.to[action]), key, fatal: picture.isFatal(action) };
    if (!picture.to[action]) {
      // A wall is no cell. Its marker goes a short way toward it.
      const step = steps[action % shape.length];
      const reach = (KEYS[key].sign * Math.max(0.9, 0.4 * Math.hypot(...step))) / Math.hypot(...step);
      Object.assign(marker, { cell: null, place: marker.place.map((value, part) => value + reach * step[part]) });
    }
    pins.push(marker);
  }
  return pins;
}

export function showPins(layer: HTMLElement, pins: Pin[], toScreen: (place: number[]) => number[]) {
  while (layer.children.length > pins.length) layer.lastChild!.remove();
  const keyed = pins.some((pin) => pin.key);
  const places = pins.map((pin) => toScreen(pin.place));
  pins.forEach((pin, index) => {
    const element = (layer.children[index] ?? layer.appendChild(document.createElement("div"))) as HTMLElement;
    const at = places[index];
    // A wall's marker has no exact place, so it steps down out of the way of the others.
    const covers = (other: number[]) =>
      other !== at && Math.abs(other[0] - at[0]) < 32 && Math.abs(other[1] - at[1]) < 20;
    while (pin.cell === null && places.some(covers)) at[1] += 4;
    element.className = "pin";
    element.textContent = pin.key ? pin.key + (pin.fatal ? " ✕" : "") : "";
    element.style.transform = `translate(${at[0]}px, ${at[1]}px)`;
    const besideKeys = keyed && pin.kind === "head";
    Object.assign(element.dataset, {
      kind: pin.kind,
      cell: pin.cell,
      key: pin.key ?? "",
      fatal: !!pin.fatal,
      besideKeys,
    });
  });
}
