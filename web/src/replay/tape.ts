import { EMPTY, FOOD, Picture } from "../game/picture";
import type { Frame, Insight, Track } from "../protocol";

/** Which part of the trail is the body, and where the food is. */
interface Span {
  tail: number;
  end: number;
  food: number | null;
}

/** Reads the positions of a track into a picture, in any order. A move costs only the cells that it changes. */
export class Tape {
  picture: Picture;
  private shown: Span = { tail: 0, end: 0, food: null };
  private readonly insights = new Map<number, Insight>();

  constructor(readonly track: Track) {
    let insight = {} as Insight;
    for (const [step, change] of Object.entries(track.insights)) {
      this.insights.set(Number(step), (insight = { ...insight, ...change }));
    }
    this.picture = new Picture(this.frameAt(0));
  }

  /** Whoever makes the next move, or made the last. */
  get author() {
    return this.track.authors.findLast(({ player }) => player.since <= this.picture.frame.step)!;
  }

  get insight() {
    const { step, ending } = this.picture.frame;
    return this.insights.get(ending && ending !== "won" ? step - 1 : step); // The decision that lost the game.
  }

  show(step: number) {
    if (Math.min(step, this.track.steps) >= this.picture.frame.step) return this.picture.apply(this.frameAt(step));
    this.shown = { tail: 0, end: 0, food: null };
    this.picture = new Picture(this.frameAt(step));
  }

  /** The cells that differ from those shown, which are of an earlier step. */
  private frameAt(wanted: number): Frame {
    const { trail, headings, stages, steps, ending, to } = this.track;
    const step = Math.min(wanted, steps);
    const { score, length, food } = stages.findLast((stage) => stage.step <= step)!;
    const end = Math.min(stages[0].length + step, trail.length);
    const [before, tail] = [this.shown, end - length];
    const cells = before.food === null ? [] : [before.food, EMPTY];
    for (let index = before.tail; index < Math.min(before.end, tail); index++) cells.push(trail[index], EMPTY);
    for (let index = Math.max(before.end, tail); index < end; index++) cells.push(trail[index], index + 1);
    if (food !== null) cells.push(food, FOOD);
    this.shown = { tail, end, food };
    return { cells, score, step, heading: headings[step], fatal: 0, food: [], ...(step === steps && { ending, to }) };
  }
}
