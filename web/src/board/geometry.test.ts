import { expect, test } from "vitest";

import { actionOf, groupCount, KEYS, nest, placeOf, positionsOf } from "./geometry";

const SHAPES = [[2, 5], [4, 2, 3], [3, 2, 5, 2], [2, 3, 2, 4, 3], [2, 2, 3, 2, 2, 4, 2], Array(9).fill(2)];

test.each(SHAPES)("the positions are the steps added up: %i, %i, …", (...shape) => {
  const { steps } = nest(shape);
  const positions = positionsOf(shape, steps);
  for (let cell = 0; cell < positions.length / 3; cell++) {
    placeOf(cell, shape, steps).forEach((value, part) => expect(positions[3 * cell + part]).toBeCloseTo(value, 3));
  }
});

test.each([2, 3, 4, 7, 9])("in %i dimensions every action has exactly one key", (dimensions) => {
  const groups = [...Array(groupCount(dimensions)).keys()];
  const actions = groups.flatMap((group) => Object.keys(KEYS).flatMap((key) => actionOf(key, group, dimensions) ?? []));
  expect(actions.toSorted((a, b) => a - b)).toEqual([...Array(2 * dimensions).keys()]);
});
