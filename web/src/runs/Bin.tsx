import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useState } from "react";

import { api, post, useAction, useResource } from "../http";
import { Card, Hint, Problem } from "../parts";
import type { Removed } from "../protocol";

/** `version` changes whenever something may have been removed. */
export function Bin({ version, onDone }: { version: number; onDone: () => void }) {
  const removed = useResource<Removed[]>(api("bin"), 0, version).data ?? [];
  const [doomed, setDoomed] = useState<Removed[]>();
  const action = useAction();
  if (!removed.length) return null;

  function deleteForGood() {
    const ids = doomed!.map(({ id }) => id);
    setDoomed(undefined);
    action.run("delete", () => post(api("bin/delete"), ids).then(onDone));
  }

  const empty = (
    <Button size="compact-sm" variant="default" loading={action.busy === "delete"} onClick={() => setDoomed(removed)}>
      Empty the bin
    </Button>
  );
  return (
    <Card title="Bin" hint="What you remove stays here until you empty it." aside={empty}>
      <Stack gap={8}>
        <Problem text={action.error} onClose={action.forget} />
        {removed.map(({ id, kind, name, removed_at: when }) => (
          <Group key={id} wrap="nowrap" role="group" aria-label={`${name}, in the bin`}>
            <div style={{ flex: 1, minWidth: 0 }}>
              <Text size="sm" fw={600} truncate>
                {name}
              </Text>
              <Hint>{`${kind} · removed ${new Date(1000 * when).toLocaleString()}`}</Hint>
            </div>
            <Button
              size="compact-sm"
              variant="light"
              onClick={() => action.run(id, () => post(api("bin/bring-back", { id })).then(onDone))}
            >
              Bring back
            </Button>
          </Group>
        ))}
      </Stack>
      {doomed && (
        <Modal opened onClose={() => setDoomed(undefined)} title={<b>Empty the bin?</b>} centered>
          <Text size="sm" style={{ overflowWrap: "anywhere" }}>
            This deletes {doomed.map(({ name }) => name).join(", ")} from the disk. It can't be undone.
          </Text>
          <Group justify="end" mt="sm">
            <Button variant="default" onClick={() => setDoomed(undefined)} data-autofocus>
              Keep
            </Button>
            <Button color="red.9" onClick={deleteForGood}>
              Delete for good
            </Button>
          </Group>
        </Modal>
      )}
    </Card>
  );
}
