import { useMemo, useRef } from "react";

import type { Picture } from "../game/picture";
import type { BoardInfo, Insight } from "../protocol";
import { useColours } from "./colours";
import { Flat } from "./flat";
import { PinLayer } from "./PinLayer";
import { type MarkedKeys, showPins } from "./pins";
import { useCanvas } from "./useCanvas";

export interface BoardProps {
  board: BoardInfo;
  picture: Picture;
  keys?: MarkedKeys;
  insight?: Insight | null;
}

const MARKER_ROOM = 44; // beyond the walls, in pixels

export const boardKey = (board: BoardInfo) => `${board.name} ${board.obstacles}`;

export function FlatBoard({ board, picture, keys, insight }: BoardProps) {
  const colours = useColours();
  const layer = useRef<HTMLDivElement>(null);
  const key = useMemo(() => boardKey(board), [board]);
  const kept = useRef<{ flat: Flat; made: string }>(undefined);
  const canvas = useCanvas((pen, width, height) => {
    const margin = keys ? MARKER_ROOM : 0;
    const made = `${key} ${colours.floor} ${width} ${height} ${margin} ${devicePixelRatio}`;
    if (kept.current?.made !== made) kept.current = { flat: new Flat(board, colours, width, height, margin), made };
    const { flat } = kept.current;
    flat.draw(pen, picture, insight ?? undefined);
    const [rings, widthAt] = [flat.unit < 6 && width > 250, () => 0.84 * flat.unit];
    const bounds = { left: 0, top: 0, right: width, bottom: height };
    showPins(layer.current!, picture, { ...flat.slices, toScreen: flat.toScreen, bounds, rings, widthAt }, keys);
  });
  return (
    <>
      <canvas ref={canvas} role="img" aria-label={`The ${board.name} board`} />
      <PinLayer ref={layer} />
    </>
  );
}
