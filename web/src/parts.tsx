/** The small pieces that every page is made of. */
import { Alert, Group, Loader, Text } from "@mantine/core";
import type { ReactNode } from "react";

export function Card(props: { title: string; hint?: ReactNode; aside?: ReactNode; children?: ReactNode }) {
  return (
    <section className="card" aria-label={props.title}>
      <Group justify="space-between" wrap="nowrap" align="start">
        <h2>{props.title}</h2>
        {props.aside}
      </Group>
      <Hint mb={props.children ? "sm" : 0}>{props.hint}</Hint>
      {props.children}
    </section>
  );
}

export function Hint({ children, mb }: { children: ReactNode; mb?: string | number }) {
  return (
    <Text size="sm" c="dimmed" mb={mb} style={{ overflowWrap: "anywhere" }}>
      {children}
    </Text>
  );
}

export function Figure({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={label}>
      <Text size="xs" c="dimmed" lh={1.2}>
        {label}
      </Text>
      <Text fw={700} size="xl" lh={1.2} data-figure>
        {children}
      </Text>
    </div>
  );
}

const intoView = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

/** It goes beside whatever caused it, and scrolls into view if it must. */
export function Problem({ text, onClose }: { text?: string | null; onClose?: () => void }) {
  return text ? (
    <Alert
      key={text}
      ref={intoView}
      color="orange"
      p="xs"
      withCloseButton={!!onClose}
      onClose={onClose}
      closeButtonLabel="Dismiss"
      flex="none"
      style={{ overflowWrap: "anywhere" }}
    >
      {text}
    </Alert>
  ) : null;
}
export function Waiting({ text }: { text: string }) {
  return (
    <Group gap="sm" justify="center" role="status" wrap="nowrap">
      <Loader size="sm" />
      <Text size="sm">{text}</Text>
    </Group>
  );
}
