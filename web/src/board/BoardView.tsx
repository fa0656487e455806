import { SegmentedControl } from "@mantine/core";
import { lazy, Suspense } from "react";

import { type BoardProps, FlatBoard } from "./FlatBoard";

const SpaceBoard = lazy(() => import("./SpaceBoard"));

let webGL: boolean | undefined;

export function hasWebGL(): boolean {
  if (webGL === undefined) {
    const context = document.createElement("canvas").getContext("webgl2");
    webGL = !!context;
    context?.getExtension("WEBGL_lose_context")?.loseContext();
  }
  return webGL;
}

/** Above two dimensions a board is nested cubes, unless `cubes` says otherwise or the browser can't draw them. */
export function BoardView({ cubes, ...props }: BoardProps & { cubes?: boolean }) {
  if (!((cubes ?? props.board.shape.length > 2) && hasWebGL())) return <FlatBoard {...props} />;
  return (
    <Suspense>
      <SpaceBoard {...props} />
    </Suspense>
  );
}

export function ViewSwitch({ cubes, setCubes }: { cubes: boolean; setCubes: (cubes: boolean) => void }) {
  return (
    <SegmentedControl
      aria-label="View"
      data={["Flat", "3-D"]}
      value={cubes && hasWebGL() ? "3-D" : "Flat"}
      onChange={(view) => setCubes(view === "3-D")}
    />
  );
}
