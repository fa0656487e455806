import { useElementSize, useMergedRef } from "@mantine/hooks";
import { useEffect, useRef } from "react";

export type Draw = (pen: CanvasRenderingContext2D, width: number, height: number) => void;

/** A sharp canvas of whatever size its style gives it. It is drawn again when that changes, or `draw` or `version`. */
export function useCanvas(draw: Draw, version?: unknown) {
  const { ref, width, height } = useElementSize<HTMLCanvasElement>();
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const element = canvas.current;
    if (!element || !width || !height) return;
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (element.width !== across || element.height !== down) Object.assign(element, { width: across, height: down });
    const pen = element.getContext("2d")!;
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    draw(pen, width, height);
  }, [draw, version, width, height]);
  return useMergedRef(ref, canvas);
}
