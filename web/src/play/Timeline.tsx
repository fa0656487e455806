import { Slider } from "@mantine/core";

export function Timeline(props: { step: number; longest: number; seek: (step: number) => void; onFocus?: () => void }) {
  return (
    <Slider
      size="sm"
      color="gray"
      max={Math.max(props.longest, 1)}
      value={props.step}
      onChange={props.seek}
      onClick={(event) => event.currentTarget.querySelector<HTMLElement>("[role=slider]")!.focus()}
      onFocus={props.onFocus}
      label={(move) => `move ${move}`}
      thumbLabel="Move"
    />
  );
}
