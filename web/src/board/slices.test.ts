import { expect, test } from "vitest";

import { actionOf } from "./geometry";
import { slicesOf } from "./slices";

const SHAPES = [[4, 6], [5, 5, 5], [7, 2, 3], [3, 3, 3, 3], [2, 3, 2, 4, 3], [3, 3, 3, 3, 3, 3], Array(9).fill(2)];

test.each(SHAPES.flatMap((shape) => [0.5, 1, 3].map((aspect) => ({ shape, aspect }))))(
  "on $shape each cell has a place of its own, D goes right and S goes down",
  ({ shape, aspect }) => {
    const { place, size, steps } = slicesOf(shape, aspect);
    const places = Array.from({ length: shape.reduce((product, side) => product * side) }, (_, cell) => place(cell));
    expect(new Set(places.map(String)).size).toBe(places.length);
    expect([0, 1].map((part) => Math.max(...places.map((each) => each[part])) + 1)).toEqual(size);
    for (let group = 0; 3 * group < shape.length; group++) {
      const [right, down] = ["D", "S"].map((key) => actionOf(key, group, shape.length));
      expect(steps[right!].map(Math.sign)).toEqual([1, 0]);
      if (down !== null) expect(steps[down].map(Math.sign)).toEqual([0, 1]);
    }
  },
);
