import { ActionIcon, Button, Group, Stack, Text } from "@mantine/core";
import { Download } from "lucide-react";

import { linkTo } from "../address";
import { api, useResource } from "../http";
import { Card, Hint } from "../parts";
import type { AgentInfo } from "../protocol";
import { ItemMenu } from "./ItemMenu";

const ORDER: AgentInfo["group"][] = ["file", "bot", "run", "built-in"];

/** `version` changes whenever the list may have. */
export function Agents({ owner, version, onDone }: { owner: boolean; version: string; onDone: () => void }) {
  const agents = useResource<AgentInfo[]>(api("agents"), 0, version).data ?? [];
  return (
    <Card title="Agents">
      <Stack gap={8}>
        {ORDER.flatMap((group) => agents.filter((agent) => agent.group === group)).map((agent) => (
          <Group key={agent.id} wrap="nowrap" gap="xs" role="group" aria-label={agent.name}>
            <div style={{ flex: 1, minWidth: 0 }}>
              <Text size="sm" fw={600} truncate>
                {agent.name}{" "}
                <Text span size="xs" c="dimmed" fw={400}>
                  assist: {agent.assist}
                </Text>
              </Text>
              <Hint>{agent.about}</Hint>
            </div>
            {owner && agent.group === "file" && (
              <ItemMenu item={{ kind: "agent", name: agent.id }} name={agent.name} onDone={onDone} />
            )}
            <Button size="compact-sm" variant="light" {...linkTo({ page: "play", agent: agent.id })}>
              Watch
            </Button>
            {agent.board ? (
              <ActionIcon
                component="a"
                href={api("agent-file", { agent: agent.id })}
                download
                variant="default"
                aria-label="Download"
              >
                <Download size={16} />
              </ActionIcon>
            ) : (
              <div style={{ width: 28 }} />
            )}
          </Group>
        ))}
      </Stack>
    </Card>
  );
}
