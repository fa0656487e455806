/** A board of any dimension laid out flat, as 2-D slices. Places are a column and a row. */
import { type Layout, placeOf } from "./geometry";

export interface Slices extends Layout {
  size: number[];
}

const [ACROSS, DOWN, EITHER] = [0, 1, 2];

/** The bits of `turned` say which groups' third axes run down. The outermost axis folds after `fold` steps, if given. */
function layOut(shape: number[], turned: number, fold?: number): Slices {
  const steps: number[][] = [];
  const size = [1, 1];
  let nextRow = 0;
  shape.toReversed().forEach((side, level) => {
    const [group, own] = [Math.floor(level / 3), level % 3];
    const folds = fold !== undefined && level === shape.length - 1;
    const direction = own !== EITHER ? own : !folds && (turned >> group) & 1 ? DOWN : ACROSS;
    const gap = 2 * group + Number(own === EITHER);
    const pitch = size[direction] + gap;
    steps.unshift(direction === ACROSS ? [pitch, 0] : [0, pitch]);
    size[direction] = (folds ? fold : side) * pitch - gap;
    if (folds) {
      nextRow = size[DOWN] + gap;
      size[DOWN] = Math.ceil(side / fold) * nextRow - gap;
    }
  });
  const cellsInFold = shape.slice(1).reduce((product, side) => product * side, fold ?? Infinity);
  function place(cell: number) {
    const [column, row] = placeOf(cell % cellsInFold, shape, steps);
    return [column, row + Math.floor(cell / cellsInFold) * nextRow];
  }
  return { steps, size, place };
}

/**
 * In every group of axes, A and D run across and W and S run down, as in the 3-D view. The third runs whichever way
 * makes the cells largest in a view of this shape.
 */
export function slicesOf(shape: number[], aspect: number): Slices {
  const thirds = Math.floor(shape.length / 3);
  const folds = shape.length % 3 ? [undefined] : Array.from({ length: Math.min(shape[0], 1024) }, (_, n) => n + 1);
  const layouts = folds.flatMap((fold) =>
    Array.from({ length: 2 ** thirds }, (_, turned) => layOut(shape, turned, fold)),
  );
  const span = ({ size }: Slices) => Math.max(size[ACROSS] / aspect, size[DOWN]);
  return layouts.reduce((best, layout) => (span(layout) < span(best) ? layout : best));
}
