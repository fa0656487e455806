import { Accordion, Button, NativeSelect, SimpleGrid, Stack, Switch, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";

import { go } from "../address";
import { api, post, useAction, useResource } from "../http";
import { Card, Hint, Problem, Waiting } from "../parts";
import type { RecipeInfo, RunInfo, SettingInfo, Start } from "../protocol";
import { capital } from "../words";

const groupOf = (setting: SettingInfo) => (setting.key.includes(".") ? setting.key.split(".")[0] : "run");
const LABELS: Record<string, string> = { "board.shape": "Board", "rules.name": "Rule set" };

export function RecipeForm({ name, owner }: { name: string; owner: boolean }) {
  const [changes, setChanges] = useState<Start["changes"]>({});
  const [settled] = useDebouncedValue(changes, 250);
  const answer = useResource<RecipeInfo | { error: string }>(api("recipe", { name, changes: JSON.stringify(settled) }));
  const [form, setForm] = useState<RecipeInfo>();
  if (answer.data && "settings" in answer.data && answer.data !== form) setForm(answer.data);
  const action = useAction();
  if (!form) return <Waiting text={answer.error ?? "Reading the recipe…"} />;

  function start(event: React.FormEvent) {
    event.preventDefault();
    const order: Start = { recipe: name, changes, speed: form!.first_speed };
    action.run("start", async () => go({ page: "train", run: (await post<RunInfo>(api("runs"), order)).name }));
  }

  const fields = (settings: SettingInfo[]) => (
    <SimpleGrid cols={{ base: 1, xs: 2 }} style={{ alignItems: "end" }}>
      {settings.map((setting) => (
        <Field
          key={setting.key}
          setting={setting}
          changed={changes[setting.key]}
          onChange={(value) => setChanges({ ...changes, [setting.key]: value })}
        />
      ))}
    </SimpleGrid>
  );
  const others = form.settings.filter((setting) => !setting.prominent);
  const fault = answer.data && "error" in answer.data ? answer.data.error : action.error;
  return (
    <Card title="Settings" hint={form.about}>
      <form onSubmit={start}>
        <Stack>
          {fields(form.settings.filter((setting) => setting.prominent))}
          <Problem text={fault} />
          <Button type="submit" size="md" loading={!!action.busy} disabled={!owner}>
            Train
          </Button>
          {!owner && <Hint>Only the lab's owner can start training. You can watch any run.</Hint>}
          <Accordion chevronPosition="left">
            {[...new Set(others.map(groupOf))].map((group) => (
              <Accordion.Item key={group} value={group}>
                <Accordion.Control fz="sm">{capital(group)} settings</Accordion.Control>
                <Accordion.Panel>{fields(others.filter((setting) => groupOf(setting) === group))}</Accordion.Panel>
              </Accordion.Item>
            ))}
          </Accordion>
        </Stack>
      </form>
    </Card>
  );
}

/** Whatever is typed goes to the lab as it is, and the lab says what is wrong with it. */
function Field(props: {
  setting: SettingInfo;
  changed?: Start["changes"][string];
  onChange: (value: string | boolean) => void;
}) {
  const { setting, onChange } = props;
  const value = props.changed ?? setting.value ?? "";
  const label = LABELS[setting.key] ?? capital(setting.key.split(".").at(-1)!.replaceAll("_", " "));
  const common = { label, description: setting.help, name: setting.key };
  if (typeof setting.value === "boolean") {
    return <Switch {...common} checked={!!value} onChange={(event) => onChange(event.currentTarget.checked)} />;
  }
  const text = {
    value: String(value),
    onChange: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  if (setting.choices.length) return <NativeSelect {...common} {...text} data={setting.choices} />;
  const range =
    setting.low === null || setting.low === undefined ? undefined : `From ${setting.low} to ${setting.high}`;
  return <TextInput {...common} {...text} title={range} inputMode={range ? "decimal" : "text"} />;
}
