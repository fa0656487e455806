/** What both views put over a board: rings for the head and the food, the crash, and where each key leads. */
import type { Picture } from "../game/picture";
import { actionOf, KEYS, type Layout } from "./geometry";
import { type Bounds, type Box, inside, nearestFree } from "./labels";

/** The keys that are marked. `legend` is what this keyboard has printed on each. */
export interface MarkedKeys {
  group: number;
  legend: Record<string, string>;
  press(key: string): void;
}

export interface View extends Layout {
  toScreen(place: number[]): number[];
  bounds: Bounds;
  /** How wide the head or the food is drawn in a cell, in pixels. */
  widthAt(cell: number): number;
  /** Whether they need rings and names to be found. */
  rings: boolean;
}

interface Pin extends Box {
  kind: "head" | "food" | "name" | "crash" | "key" | "sensed";
  text?: string;
  cell?: number;
  key?: string;
  fatal?: boolean;
  /** Where its cell is, if it had to stand aside. */
  target?: number[];
}

const RING = 30;
const [KEY, FATAL_KEY, NAME] = [
  { width: 26, height: 24 },
  { width: 40, height: 24 },
  { width: 40, height: 18 },
];

function boxAt(view: View, cell: number, side = Math.max(view.widthAt(cell), view.rings ? RING : 0)): Box {
  const [x, y] = view.toScreen(view.place(cell));
  return { x, y, width: side, height: side };
}

/** Where an action leads on screen. A wall is no cell, so it is `reach` pixels from the head in that direction. */
function target(picture: Picture, view: View, action: number, reach: number): number[] {
  if (picture.to[action]) return view.toScreen(view.place(picture.head + picture.to[action]));
  const [head, dimensions] = [view.place(picture.head), view.steps.length];
  const step = view.steps[action % dimensions];
  const share = (action < dimensions ? 1 : -1) / Math.hypot(...step);
  const [from, to] = [head, head.map((value, part) => value + share * step[part])].map(view.toScreen);
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  return from.map((value, part) => value + (reach * (to[part] - value)) / length);
}

function keyPins(picture: Picture, view: View, keys: MarkedKeys, head: Box): Pin[] {
  return Object.keys(KEYS).flatMap((key) => {
    const action = actionOf(key, keys.group, view.steps.length);
    if (action === null) return [];
    const [fatal, offset] = [picture.isFatal(action), picture.to[action]];
    const [x, y] = target(picture, view, action, head.width / 2 + 16);
    const text = keys.legend[key] + (fatal ? " ✕" : "");
    const cell = offset ? { cell: picture.head + offset, target: [x, y] } : {};
    return { kind: "key", x, y, ...(fatal ? FATAL_KEY : KEY), text, key, fatal, ...cell };
  });
}

function pinsOf(picture: Picture, view: View, keys: MarkedKeys | undefined, sensed: number[]): Pin[] {
  const { ending, heading } = picture.frame;
  const head: Pin = { kind: "head", cell: picture.head, ...boxAt(view, picture.head) };
  const food: Pin[] = picture.food === null ? [] : [{ kind: "food", cell: picture.food, ...boxAt(view, picture.food) }];
  const taken = [head, ...food];
  const pins = sensed.map((cell): Pin => ({ kind: "sensed", cell, ...boxAt(view, cell, 7) }));
  function label(wanted: Pin, origin: Box) {
    const placed = { ...wanted, ...nearestFree(wanted, origin, taken, view.bounds) };
    taken.push(placed);
    pins.push(placed);
  }

  if (view.rings) pins.push(...taken);
  if (ending === "wall" || ending === "body") {
    const [[x, y], size] = [
      target(picture, view, heading, 0.6 * head.width),
      Math.min(Math.max(head.width / 2, 12), 26),
    ];
    const crash: Pin = { kind: "crash", text: "✕", ...inside({ x, y, width: size, height: size }, view.bounds) };
    taken.push(crash);
    pins.push(crash);
  }
  const marked = keys && !ending ? keyPins(picture, view, keys, head) : [];
  for (const pin of marked) label(pin, head);
  if (view.rings) {
    if (!marked.length)
      label({ kind: "name", text: "head", x: head.x, y: head.y - head.height / 2 - 12, ...NAME }, head);
    for (const ring of food)
      label({ kind: "name", text: "food", x: ring.x, y: ring.y + ring.height / 2 + 12, ...NAME }, ring);
  }
  return pins;
}

/** A line from each marker that had to stand aside to its cell, where it ends in a dot. */
function leaders(pins: Pin[]): string {
  const aside = pins.filter(({ x, y, target }) => target && Math.hypot(x - target[0], y - target[1]) > 6);
  return aside.map(({ x, y, target }) => `M${x} ${y}L${target}m-1.5 0a1.5 1.5 0 1 0 0-.01`).join("");
}

/** `layer` is the element that `PinLayer` makes. */
export function showPins(layer: HTMLElement, picture: Picture, view: View, keys?: MarkedKeys, sensed: number[] = []) {
  const pins = pinsOf(picture, view, keys, sensed);
  layer.querySelector("path")!.setAttribute("d", leaders(pins));
  const holder = layer.lastElementChild!;
  while (holder.children.length > pins.length) holder.lastChild!.remove();
  pins.forEach(({ kind, x, y, width, height, text = "", cell, key, fatal = false, target = [x, y] }, index) => {
    const element = (holder.children[index] ?? holder.appendChild(document.createElement("div"))) as HTMLElement;
    element.className = "pin";
    element.textContent = text;
    element.style.cssText = `transform: translate(${x}px, ${y}px); width: ${width}px; height: ${height}px`;
    element.onclick = key ? () => keys!.press(key) : null;
    Object.assign(element.dataset, { kind, cell: cell ?? "", key: key ?? "", fatal, target });
  });
}
