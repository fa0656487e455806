/** Renaming and removing a run, a sweep or a loaded agent. */
import { ActionIcon, Button, Group, Menu, Modal, TextInput } from "@mantine/core";
import { Ellipsis } from "lucide-react";
import { useState } from "react";

import { api, post, useAction } from "../http";
import { Problem } from "../parts";
import type { Item, Rename } from "../protocol";

export function ItemMenu({ item, name, onDone }: { item: Item; name: string; onDone: () => void }) {
  const [renaming, setRenaming] = useState(false);
  const action = useAction();

  function close() {
    setRenaming(false);
    action.forget();
  }
  function rename(event: React.FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const order: Rename = { item, to: String(new FormData(event.currentTarget).get("name")) };
    action.run("rename", () => post(api("rename"), order).then(close).then(onDone));
  }

  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="default" aria-label={`Rename or remove ${name}`} loading={action.busy === "remove"}>
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => setRenaming(true)}>Rename</Menu.Item>
          <Menu.Item onClick={() => action.run("remove", () => post(api("remove"), item).then(onDone))}>
            Move to the bin
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {(renaming || action.error) && (
        <Modal opened onClose={close} title={<b>{renaming ? "Rename" : "Not removed"}</b>} centered>
          {renaming ? (
            <form onSubmit={rename}>
              <TextInput
                name="name"
                label="New name"
                defaultValue={name}
                maxLength={400}
                error={action.error}
                onChange={action.forget}
                onFocus={(event) => event.currentTarget.select()}
                data-autofocus
              />
              <Group justify="end" mt="sm">
                <Button type="submit" loading={!!action.busy}>
                  Rename
                </Button>
              </Group>
            </form>
          ) : (
            <Problem text={action.error} />
          )}
        </Modal>
      )}
    </>
  );
}
