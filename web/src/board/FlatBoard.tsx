import { useMemo, useRef } from "react";

import type { Picture } from "../game/picture";
import type { BoardInfo, Insight } from "../protocol";
import { useColours } from "./colours";
import { Flat } from "./flat";
import { pinsOf, showPins } from "./pins";
import { useCanvas } from "./useCanvas";

export interface BoardProps {
  board: BoardInfo;
  picture: Picture;
  /** The group of axes whose keys are marked. */
  group?: number;
  insight?: Insight;
}

export const boardKey = (board: BoardInfo) => `${board.name} ${board.obstacles}`;

export function FlatBoard({ board, picture, group, insight }: BoardProps) {
  const colours = useColours();
  const layer = useRef<HTMLDivElement>(null);
  const key = useMemo(() => boardKey(board), [board]);
  const kept = useRef<{ flat: Flat; made: string }>(undefined);
  const canvas = useCanvas((pen, width, height) => {
    const made = `${key} ${colours.floor} ${width} ${height} ${devicePixelRatio}`;
    if (kept.current?.made !== made) kept.current = { flat: new Flat(board, colours, width, height), made };
    const { flat } = kept.current;
    flat.draw(pen, picture, insight);
    const rings = flat.unit < 6 && width > 250;
    showPins(layer.current!, pinsOf(picture, board.shape, board.flat_steps, rings, group), flat.toScreen);
  });
  return (
    <>
      <canvas ref={canvas} role="img" aria-label={`The ${board.name} board`} />
      <div ref={layer} aria-hidden />
    </>
  );
}
