import { useComputedColorScheme } from "@mantine/core";

const LIGHT = {
  floor: "#e6ecf2",
  dot: "#aab6c6",
  stone: "#6b778c",
  neck: "#12b5aa",
  tail: "#3d63d8",
  head: "#0b3440",
  eye: "#ffffff",
  food: "#f58a1f",
  sensed: "#7c5cf0",
  text: "#1c2533",
  faint: "#586578",
  line: "#dde4ec",
  positive: "#1f7fd1",
  negative: "#e07800",
};
const DARK: Colours = {
  floor: "#1e2737",
  dot: "#4a5872",
  stone: "#8591a6",
  neck: "#38d6c8",
  tail: "#4a72e6",
  head: "#ecfdff",
  eye: "#0f141e",
  food: "#ff9f43",
  sensed: "#a993ff",
  text: "#dbe2ee",
  faint: "#94a0b6",
  line: "#2a3447",
  positive: "#56b4e9",
  negative: "#ff9f43",
};
export type Colours = typeof LIGHT;

/** Okabe and Ito's, which colour-blind people can tell apart. */
export const SERIES = ["#1f8ad6", "#e69f00", "#009e73", "#cc79a7", "#8a93a3", "#d55e00", "#56b4e9"];

export const useColours = (): Colours =>
  useComputedColorScheme("light", { getInitialValueInEffect: false }) === "dark" ? DARK : LIGHT;

export function mix(from: string, to: string, share: number): string {
  const part = (colour: string, at: number) => parseInt(colour.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(part(from, at) * (1 - share) + part(to, at) * share))})`;
}
