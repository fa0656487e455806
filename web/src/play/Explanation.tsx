import { Button, Modal, Stack, Text } from "@mantine/core";
import { useState } from "react";

import { useColours } from "../board/colours";

const SEEN = "seen the fourth dimension";

/** Without `onClose`, it shows only the first time. */
export function Explanation({ onClose }: { onClose?: () => void }) {
  const [seen, setSeen] = useState(() => !!localStorage.getItem(SEEN));
  const colours = useColours();
  function close() {
    localStorage.setItem(SEEN, "true");
    setSeen(true);
    onClose?.();
  }
  if (seen && !onClose) return null;
  return (
    <Modal opened onClose={close} title={<b>How the fourth dimension is drawn</b>} centered withCloseButton={false}>
      <Stack gap="sm">
        <svg
          viewBox="0 0 380 120"
          role="img"
          aria-label="Three cubes in a row. The snake jumps to the same place in the next."
        >
          {[15, 145, 275].map((x) => (
            <path
              key={x}
              d={`M${x} 45h65v65h-65zl25-20h65v65l-25 20m0-65l25-20`}
              fill={colours.floor}
              stroke={colours.faint}
              strokeLinejoin="round"
            />
          ))}
          <rect x={38} y={68} width={18} height={18} rx={4} fill={colours.neck} />
          <rect x={168} y={68} width={18} height={18} rx={4} fill={colours.head} />
          <path
            d="M50 62Q112 -20 173 60m-11-5l11 5l0-12"
            fill="none"
            stroke={colours.food}
            strokeWidth={3}
            strokeLinecap="round"
          />
        </svg>
        <Text size="sm">
          Three dimensions make a cube of cells. The fourth is a row of such cubes: one step along it jumps to{" "}
          <b>the same place in the next cube</b>. The fifth and sixth make a cube of cubes, and so on.
        </Text>
        <Text size="sm">
          W A S D Q E move along three axes at a time. Press <b>1</b> to move within a cube, and <b>2</b> to move
          between cubes. Markers show where each key leads, with ✕ if it is fatal.
        </Text>
        <Button onClick={close} data-autofocus>
          Got it
        </Button>
      </Stack>
    </Modal>
  );
}
