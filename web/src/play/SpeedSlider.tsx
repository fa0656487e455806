import { Group, Slider, Text } from "@mantine/core";

/** Moves a second. Null is flat out. */
export type Speed = number | null;

const SPEEDS: Speed[] = [1, 2, 4, 6, 9, 12, 20, 30, 60, 200, 1000, null];
const words = (speed: Speed) => (speed === null ? "flat out" : `${speed} a second`);

export function SpeedSlider(props: {
  speed: Speed;
  fastest?: number | null;
  onChange: (speed: Speed) => void;
  disabled?: boolean;
}) {
  const { fastest } = props;
  const speeds = fastest ? SPEEDS.filter((each) => each && each <= fastest) : SPEEDS;
  const speed = fastest ? Math.min(props.speed ?? fastest, fastest) : props.speed;
  return (
    <Group gap="xs" wrap="nowrap" flex="1 1 240px" maw={360}>
      <Text size="sm" c="dimmed">
        Speed
      </Text>
      <Slider
        flex={1}
        size="sm"
        max={speeds.length - 1}
        value={speeds.findIndex((each) => each === null || each >= (speed ?? Infinity))}
        onChange={(index) => props.onChange(speeds[index])}
        label={null}
        thumbLabel="Speed"
        thumbValueText={words(speed)}
        disabled={props.disabled}
      />
      <Text size="sm" w={108} style={{ whiteSpace: "nowrap" }}>
        {words(speed)}
      </Text>
    </Group>
  );
}
