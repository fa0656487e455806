import { expect, test } from "vitest";

import { Picture } from "./picture";

const frame = (...cells: number[]) => ({ cells, score: 0, step: 0, heading: 0, fatal: 0b10, food: [] });

test("a picture follows the changes that it is sent", () => {
  const picture = new Picture(frame(4, 1, 5, 2, 6, -1));
  picture.apply(frame(6, 3, 0, -1));
  expect([picture.body(), picture.head, picture.food]).toEqual([[4, 5, 6], 6, 0]);
  picture.apply(frame(4, 0, 7, 4));
  expect([picture.body(), picture.isFatal(0), picture.isFatal(1)]).toEqual([[5, 6, 7], false, true]);
  picture.apply(frame(0, 5));
  expect([picture.length, picture.food]).toEqual([4, null]);
});
