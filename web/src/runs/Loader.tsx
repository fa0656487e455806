import { Alert, Anchor, Button, FileButton, Group, Stack, Textarea } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useRef, useState } from "react";

import { linkTo } from "../address";
import { api, post } from "../http";
import { Card, Problem } from "../parts";
import type { AgentInfo } from "../protocol";

const MAX_UPLOAD_BYTES = 16 * 2 ** 20;

/** The agent, or why it couldn't be loaded. */
async function upload(file: File): Promise<AgentInfo | string> {
  // The lab would refuse it too, but a browser can't read a refusal that comes while it is still sending.
  if (file.size > MAX_UPLOAD_BYTES) return `${file.name} is larger than the limit of 16 MB.`;
  const { name } = file;
  return post<AgentInfo>(api("agents", { name: name.slice(-200) }), file).catch(({ message }: Error) =>
    message.includes(name) ? message : `${name}: ${message}`,
  );
}

export function Loader({ onLoaded }: { onLoaded: () => void }) {
  const [text, setText] = useState("");
  const [over, setOver] = useState(false);
  const [busy, setBusy] = useState(false);
  const [results, setResults] = useState<(AgentInfo | string)[]>([]);
  const forgetChoice = useRef<() => void>(null); // Otherwise choosing the same file again is no change.

  async function load(files: File[]) {
    forgetChoice.current?.();
    setResults([]);
    setBusy(true);
    for (const file of files) {
      const result = await upload(file);
      setResults((before) => [...before, result]);
    }
    setBusy(false);
    onLoaded();
  }

  // A file that is let go just as it comes over another element has had no "dragover" there.
  const accept = (event: DragEvent) => (event.preventDefault(), setOver(true));
  useWindowEvent("dragenter", accept);
  useWindowEvent("dragover", accept);
  useWindowEvent("dragleave", () => setOver(false));
  useWindowEvent("drop", (event) => {
    event.preventDefault();
    setOver(false);
    load([...(event.dataTransfer?.files ?? [])]);
  });

  return (
    <div className="drop" data-over={over} style={{ borderRadius: 14 }}>
      <Card
        title="Load an agent"
        hint="Drop files anywhere on this page: .safetensors, .onnx, .json, .npz, .pth, .zip or .txt. Or paste a line."
      >
        <Stack gap="xs">
          <Textarea
            aria-label="A pasted network"
            placeholder="12: 0.77, 0.29, …"
            value={text}
            onChange={(event) => setText(event.currentTarget.value)}
          />
          <Group gap="xs">
            <Button disabled={!text.trim()} loading={busy} onClick={() => load([new File([text], "pasted network")])}>
              Load
            </Button>
            <FileButton multiple resetRef={forgetChoice} onChange={load}>
              {(props) => (
                <Button {...props} variant="default">
                  Choose files
                </Button>
              )}
            </FileButton>
          </Group>
          {results.map((result, index) =>
            typeof result === "string" ? (
              <Problem key={index} text={result} />
            ) : (
              <Alert key={index} p="xs" style={{ overflowWrap: "anywhere" }}>
                Loaded {result.name}.{" "}
                <Anchor size="sm" underline="always" {...linkTo({ page: "play", agent: result.id })}>
                  Watch it play
                </Anchor>
              </Alert>
            ),
          )}
        </Stack>
      </Card>
    </div>
  );
}
