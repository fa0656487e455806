import { Accordion, Button, Group, NativeSelect, SimpleGrid, Stack, Switch, TextInput } from "@mantine/core";
import { useDebouncedValue, useSessionStorage } from "@mantine/hooks";
import { useState } from "react";

import { go } from "../address";
import { api, get, post, useAction, useResource } from "../http";
import { Card, Hint, Problem, Waiting } from "../parts";
import type { Fault, RecipeInfo, RunInfo, SettingInfo, Start } from "../protocol";
import { capital } from "../words";

const groupOf = (setting: SettingInfo) => (setting.key.includes(".") ? setting.key.split(".")[0] : "run");
const NO_CHANGES = {};
const LABELS: Record<string, string> = { "board.shape": "Board", "rules.name": "Rule set" };

export function RecipeForm({ name, owner }: { name: string; owner: boolean }) {
  const [changes, setChanges] = useSessionStorage<Start["changes"]>({
    key: `changes to ${name}`,
    defaultValue: NO_CHANGES,
    getInitialValueInEffect: false,
  });
  const [settled] = useDebouncedValue(changes, 250);
  const address = (given: Start["changes"]) => api("recipe", { name, changes: JSON.stringify(given) });
  const answer = useResource<RecipeInfo | Fault>(address(settled));
  const usual = useResource<RecipeInfo>(address({})).data; // Shown if the changes have been at fault from the start.
  const [latest, setLatest] = useState<RecipeInfo>();
  if (answer.data && "settings" in answer.data && answer.data !== latest) setLatest(answer.data);
  const [opened, setOpened] = useState<string | null>(null);
  const action = useAction();
  const form = latest ?? usual;
  if (!form) return <Waiting text={answer.error ?? "Reading the recipe…"} />;
  const fault = answer.data && "error" in answer.data ? answer.data : undefined;
  const settingAt = (key?: string | null) => form.settings.find((setting) => setting.key === key);
  function change(to: Start["changes"]) {
    action.forget();
    setChanges(to);
  }

  /** A setting at fault gets the focus, wherever it is hidden. */
  async function start() {
    const checked = await get<RecipeInfo | Fault>(address(changes));
    const wrong = "error" in checked && settingAt(checked.key);
    if (wrong) {
      if (!wrong.prominent) setOpened(groupOf(wrong));
      return setTimeout(() => document.getElementsByName(wrong.key)[0].focus(), 100);
    }
    const order: Start = { recipe: name, changes, speed: form!.first_speed };
    go({ page: "train", run: (await post<RunInfo>(api("runs"), order)).name });
  }

  const fields = (settings: SettingInfo[]) => (
    <SimpleGrid cols={{ base: 1, xs: 2 }} className="fields">
      {settings.map((setting) => (
        <Field
          key={setting.key}
          setting={setting}
          changed={changes[setting.key]}
          error={fault?.key === setting.key ? fault.error : undefined}
          onChange={(value) => change({ ...changes, [setting.key]: value })}
        />
      ))}
    </SimpleGrid>
  );
  const others = form.settings.filter((setting) => !setting.prominent);
  return (
    <Card title="Settings" hint={form.about}>
      <form onSubmit={(event) => (event.preventDefault(), action.run("start", start))}>
        <Stack>
          {fields(form.settings.filter((setting) => setting.prominent))}
          <Problem text={action.error ?? (settingAt(fault?.key) ? undefined : fault?.error)} />
          <Group gap="xs">
            <Button type="submit" size="md" flex={1} loading={!!action.busy} disabled={!owner}>
              Train
            </Button>
            {Object.keys(changes).length > 0 && (
              <Button size="md" variant="default" onClick={() => change({})}>
                Reset
              </Button>
            )}
          </Group>
          {!owner && <Hint>Only the lab's owner can start training. You can watch any run.</Hint>}
          <Accordion chevronPosition="left" value={opened} onChange={setOpened} transitionDuration={0}>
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
  error?: string;
  onChange: (value: string | boolean) => void;
}) {
  const { setting, onChange } = props;
  const value = props.changed ?? setting.value ?? "";
  const label = LABELS[setting.key] ?? capital(setting.key.split(".").at(-1)!.replaceAll("_", " "));
  const common = { label, description: setting.help, name: setting.key, error: props.error };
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
