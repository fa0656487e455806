import { Button, Group, Text } from "@mantine/core";
import { Trophy } from "lucide-react";
import type { ReactNode } from "react";

import { type Table, useTableState } from "../game/table";
import type { Outcome } from "../protocol";

export function Verdict({ outcome, children }: { outcome: Outcome; children?: ReactNode }) {
  return (
    <Group className="verdict-bar" justify="space-between" gap="xs">
      <Group gap="xs" wrap="nowrap" role="status" aria-label="The result">
        <Trophy size={20} style={{ flex: "none" }} />
        <Text fw={700} style={{ overflowWrap: "anywhere" }}>
          {outcome.verdict}
        </Text>
      </Group>
      {children}
    </Group>
  );
}

export function RaceResult({ table }: { table: Table }) {
  const outcome = useTableState(table, (state) => state.outcome);
  return (
    outcome && (
      <Verdict outcome={outcome}>
        <Group gap={6}>
          <Button size="compact-md" onClick={() => table.newGame()}>
            Rematch
          </Button>
          <Button size="compact-md" variant="default" onClick={() => table.send({ type: "change" })}>
            Same seed again
          </Button>
        </Group>
      </Verdict>
    )
  );
}
