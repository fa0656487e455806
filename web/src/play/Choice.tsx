import { Select, type SelectProps } from "@mantine/core";

import { focusBoard } from "./focus";

/** A list to choose from, after which the keys steer again. */
export function Choice({ choose, ...props }: SelectProps & { choose: (value: string) => void }) {
  return (
    <Select
      allowDeselect={false}
      maxDropdownHeight={380}
      onChange={(value) => value && choose(value)}
      onOptionSubmit={focusBoard}
      {...props}
      comboboxProps={{ shadow: "md", ...props.comboboxProps }}
    />
  );
}
