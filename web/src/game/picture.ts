import type { Frame } from "../protocol";

export const EMPTY = 0;
export const FOOD = -1;

/** One game as the server has described it. A cell of the body holds a serial number that grows toward the head. */
export class Picture {
  readonly cells = new Map<number, number>();
  readonly listeners = new Set<(changed: number[]) => void>();
  head = 0;
  headSerial = 0;
  food: number | null = null;
  to: number[] = [];
  frame: Frame;

  constructor(frame: Frame) {
    this.frame = frame;
    this.apply(frame);
  }

  get length() {
    return this.cells.size - (this.food === null ? 0 : 1);
  }

  isFatal(action: number) {
    return ((this.frame.fatal >> action) & 1) === 1;
  }

  apply(frame: Frame) {
    const changed = [];
    for (let index = 0; index < frame.cells.length; index += 2) {
      const [cell, value] = [frame.cells[index], frame.cells[index + 1]];
      if (value === EMPTY) this.cells.delete(cell);
      else this.cells.set(cell, value);
      if (value === FOOD) this.food = cell;
      else if (cell === this.food) this.food = null;
      if (value > this.headSerial) [this.head, this.headSerial] = [cell, value];
      changed.push(cell);
    }
    this.frame = frame;
    this.to = frame.to ?? this.to;
    for (const listener of this.listeners) listener(changed);
  }

  /** The body's cells, tail first. */
  body(): number[] {
    const body = new Array<number>(this.length);
    for (const [cell, serial] of this.cells) if (serial > 0) body[this.length - 1 - this.headSerial + serial] = cell;
    return body;
  }
}
