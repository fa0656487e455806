import { useMemo } from "react";

import { Picture } from "../game/picture";
import type { BoardInfo, Frame } from "../protocol";
import { FlatBoard } from "./FlatBoard";

/** One position, from a run's snapshot. */
export function Still({ board, frame }: { board: BoardInfo; frame: Frame }) {
  const picture = useMemo(() => new Picture(frame), [frame]);
  return (
    <div className="square">
      <div className="board" style={{ opacity: frame.ending ? 0.6 : 1 }}>
        <FlatBoard board={board} picture={picture} />
      </div>
    </div>
  );
}
