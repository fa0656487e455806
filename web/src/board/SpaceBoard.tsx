import { ActionIcon, Button, Group } from "@mantine/core";
import { ChevronDown, ChevronUp, Minus, Plus, RotateCcw, RotateCw } from "lucide-react";
import { memo, useEffect, useMemo, useRef, useState } from "react";

import type { Insight } from "../protocol";
import { useColours } from "./colours";
import { boardKey, type BoardProps } from "./FlatBoard";
import { PinLayer } from "./PinLayer";
import { Space } from "./space";

const NUDGES = [
  ["Turn left", RotateCw, -0.3, 0, 1],
  ["Turn right", RotateCcw, 0.3, 0, 1],
  ["Look from higher", ChevronUp, 0, 0.25, 1],
  ["Look from lower", ChevronDown, 0, -0.25, 1],
  ["Zoom in", Plus, 0, 0, 0.75],
  ["Zoom out", Minus, 0, 0, 1 / 0.75],
] as const;

/** With search, the lines that it tried take the place of what it senses. */
function marked({ lines, route, patch, rays }: Insight): number[] {
  return lines.length > 0 ? [...new Set(lines.flat())] : [...route, ...patch, ...rays.flat()];
}

export default memo(function SpaceBoard({ board, picture, keys, insight }: BoardProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const layer = useRef<HTMLDivElement>(null);
  const [space, setSpace] = useState<Space>();
  const [chosen, setChosen] = useState<boolean>();
  const following = chosen ?? (!!keys && board.cells > 10_000); // From afar, one cell is like the next.
  const colours = useColours();
  // eslint-disable-next-line react-hooks/exhaustive-deps -- A new game on the same board keeps its mesh.
  const sameBoard = useMemo(() => board, [boardKey(board)]);

  useEffect(() => {
    const made = new Space(canvas.current!, layer.current!);
    Object.assign(canvas.current!, { space: made }); // For tests, and for anyone curious in the console.
    setSpace(made);
    return () => made.dispose();
  }, []);
  useEffect(() => space?.setBoard(sameBoard), [space, sameBoard]);
  useEffect(() => space?.setPicture(picture), [space, sameBoard, picture]);
  useEffect(() => space?.setLook(colours, keys), [space, colours, keys]);
  useEffect(() => space?.setSensed(insight ? marked(insight) : []), [space, insight]);
  useEffect(() => space?.aim(following), [space, following]);

  return (
    <>
      <canvas ref={canvas} role="img" aria-label={`The ${board.name} board in 3-D`} />
      <PinLayer ref={layer} />
      <Group gap={2} pos="absolute" top={0} right={0} justify="end">
        {NUDGES.map(([label, Icon, around, up, zoom]) => (
          <ActionIcon
            key={label}
            aria-label={label}
            title={label}
            variant="default"
            size={24}
            onClick={() => space?.nudge(around, up, zoom)}
          >
            <Icon size={14} />
          </ActionIcon>
        ))}
        <Button size="compact-xs" h={24} variant="default" onClick={() => setChosen(!following)}>
          {following ? "Whole board" : "Follow the head"}
        </Button>
      </Group>
    </>
  );
});
