/** Finding room for labels on screen, so that none covers another or anything that must stay in sight. */

/** `x` and `y` are its centre. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const [GAP, GRID, REACH] = [2, 4, 45];
const span = Array.from({ length: 2 * REACH + 1 }, (_, index) => GRID * (index - REACH));
const NEAREST_FIRST = span.flatMap((x) => span.map((y) => [x, y])).sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

const overlap = (a: Box, b: Box) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 + GAP && Math.abs(a.y - b.y) < (a.height + b.height) / 2 + GAP;

export function inside(box: Box, { left, top, right, bottom }: Bounds): Box {
  const clamp = (value: number, low: number, high: number, size: number) =>
    Math.min(Math.max(value, low + size / 2), high - size / 2);
  return { ...box, x: clamp(box.x, left, right, box.width), y: clamp(box.y, top, bottom, box.height) };
}

/** The free place nearest to `wanted`. Seen from `origin`, it stays in the same direction if there is room. */
export function nearestFree(wanted: Box, origin: Box, taken: Box[], bounds: Bounds): Box {
  const [across, down] = [wanted.x - origin.x, wanted.y - origin.y];
  for (const leastCosine of [0.8, 0.3, -2]) {
    for (const [x, y] of NEAREST_FIRST) {
      const box = inside({ ...wanted, x: wanted.x + x, y: wanted.y + y }, bounds);
      const [dx, dy] = [box.x - origin.x, box.y - origin.y];
      const sameWay = dx * across + dy * down >= leastCosine * Math.hypot(dx, dy) * Math.hypot(across, down);
      if (sameWay && !taken.some((other) => overlap(box, other))) return box;
    }
  }
  return inside(wanted, bounds);
}
