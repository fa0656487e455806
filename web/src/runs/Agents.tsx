import { ActionIcon, Alert, Anchor, Button, FileButton, Group, Stack, Text, Textarea } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { Download } from "lucide-react";
import { useState } from "react";

import { linkTo } from "../address";
import { api, post, useAction, useResource } from "../http";
import { Card, Hint, Problem } from "../parts";
import type { AgentInfo } from "../protocol";

const MAX_UPLOAD_BYTES = 16 * 2 ** 20;

export function Agents({ owner, runs }: { owner: boolean; runs?: number }) {
  const { data: agents, refresh } = useResource<AgentInfo[]>(api("agents"), 0, runs);
  return (
    <Stack>
      {owner && <Loader onLoaded={refresh} />}
      <Card title="Agents">
        <Stack gap={8}>
          {agents?.map((agent) => (
            <Group key={agent.id} wrap="nowrap" gap="xs" role="group" aria-label={agent.name}>
              <div style={{ flex: 1, minWidth: 0 }}>
                <Text size="sm" fw={600} truncate>
                  {agent.name}
                </Text>
                <Hint>
                  {agent.board ?? "any board"} · assist: {agent.assist}
                </Hint>
              </div>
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
    </Stack>
  );
}

function Loader({ onLoaded }: { onLoaded: () => void }) {
  const [text, setText] = useState("");
  const [over, setOver] = useState(false);
  const [loaded, setLoaded] = useState<AgentInfo>();
  const action = useAction();

  function load(data: Blob, name: string) {
    setLoaded(undefined);
    action.run("load", async () => {
      // The lab would refuse it too, but a browser can't read a refusal that comes while it is still sending.
      if (data.size > MAX_UPLOAD_BYTES) throw new Error(`${name} is larger than the limit of 16 MB.`);
      setLoaded(await post<AgentInfo>(api("agents", { name: name.slice(-200) }), data));
      onLoaded();
    });
  }

  useWindowEvent("dragover", (event) => (event.preventDefault(), setOver(true)));
  useWindowEvent("dragleave", () => setOver(false));
  useWindowEvent("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    event.preventDefault();
    setOver(false);
    if (file) load(file, file.name);
  });

  return (
    <div className="drop" data-over={over} style={{ borderRadius: 14 }}>
      <Card
        title="Load an agent"
        hint="Drop a file anywhere on this page: .safetensors, .onnx, .json, .npz, .pth, .zip or .txt. Or paste a line."
      >
        <Stack gap="xs">
          <Textarea
            aria-label="A pasted network"
            placeholder="12: 0.77, 0.29, …"
            value={text}
            onChange={(event) => setText(event.currentTarget.value)}
          />
          <Group gap="xs">
            <Button
              disabled={!text.trim()}
              loading={!!action.busy}
              onClick={() => load(new Blob([text]), "pasted network")}
            >
              Load
            </Button>
            <FileButton onChange={(file) => file && load(file, file.name)}>
              {(props) => (
                <Button {...props} variant="default">
                  Choose a file
                </Button>
              )}
            </FileButton>
          </Group>
          <Problem text={action.error} />
          {loaded && (
            <Alert p="xs">
              Loaded {loaded.name}.{" "}
              <Anchor size="sm" {...linkTo({ page: "play", agent: loaded.id })}>
                Watch it play
              </Anchor>
            </Alert>
          )}
        </Stack>
      </Card>
    </div>
  );
}
