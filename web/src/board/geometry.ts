/** Where cells are drawn. Axes go in groups of three from the last: a cube of cells, a cube of those cubes, and so on. */

export type Vector = [number, number, number];

/** Each key's direction on screen (across, down, away) and its sign along that axis. */
export const KEYS: Record<string, { direction: number; sign: number }> = {
  W: { direction: 1, sign: -1 },
  A: { direction: 0, sign: -1 },
  S: { direction: 1, sign: 1 },
  D: { direction: 0, sign: 1 },
  Q: { direction: 2, sign: -1 },
  E: { direction: 2, sign: 1 },
};

export const groupCount = (dimensions: number) => Math.ceil(dimensions / 3);

/** The action of a key, or null where the group has no such axis. */
export function actionOf(key: string, group: number, dimensions: number): number | null {
  const axis = dimensions - 1 - 3 * group - KEYS[key].direction;
  return axis < 0 ? null : axis + (KEYS[key].sign < 0 ? dimensions : 0);
}

/** Where a view puts cells. `steps` has the way that a step along each axis goes. */
export interface Layout {
  steps: number[][];
  place(cell: number): number[];
}

/** Add up a step for each axis, times the cell's coordinate along it. */
export function placeOf<T extends number[]>(cell: number, shape: number[], steps: T[]): T {
  const place = steps[0].map(() => 0) as T;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const along = cell % shape[axis];
    cell = (cell - along) / shape[axis];
    for (let part = 0; part < place.length; part++) place[part] += along * steps[axis][part];
  }
  return place;
}

export interface Nesting {
  /** For each axis, the move in space of one step along it. */
  steps: Vector[];
  /** For each group, the size of one of its cubes, and how many cell numbers it spans. */
  cubes: { size: Vector; cells: number }[];
}

export function nest(shape: number[]): Nesting {
  const steps: Vector[] = [];
  const cubes: Nesting["cubes"] = [];
  let size: Vector = [1, 1, 1];
  let cells = 1;
  for (let group = 0; group < groupCount(shape.length); group++) {
    const gap = group === 0 ? 0 : 1 + 0.45 * Math.max(...size);
    size = [...size];
    for (const direction of [0, 1, 2]) {
      const axis = shape.length - 1 - 3 * group - direction;
      if (axis < 0) break;
      const pitch = size[direction] + gap;
      steps[axis] = [0, 0, 0];
      steps[axis][direction] = direction === 0 ? pitch : -pitch;
      size[direction] = shape[axis] * pitch - gap;
      cells *= shape[axis];
    }
    cubes.push({ size, cells });
  }
  return { steps, cubes };
}

/** x, y and z of every cell. Each axis in turn repeats all that the later axes have laid out. */
export function positionsOf(shape: number[], steps: Vector[]): Float32Array {
  const positions = new Float32Array(3 * shape.reduce((product, side) => product * side));
  let done = 3;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    for (let index = done; index < done * shape[axis]; index++) {
      positions[index] = positions[index - done] + steps[axis][index % 3];
    }
    done *= shape[axis];
  }
  return positions;
}
