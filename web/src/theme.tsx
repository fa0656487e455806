import { ActionIcon, createTheme, Modal, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { Moon, Sun } from "lucide-react";

export const theme = createTheme({
  primaryColor: "sea",
  primaryShade: { light: 7, dark: 7 },
  defaultRadius: "md",
  respectReducedMotion: true,
  components: { Modal: Modal.extend({ defaultProps: { closeButtonProps: { "aria-label": "Close" } } }) },
  colors: {
    sea: ["#e6faf8", "#c5f2ee", "#97e6df", "#63d7ce", "#38c6bc", "#1fb2a9", "#129a93", "#0b7f7a", "#096662", "#074f4c"],
    dark: [
      "#dbe2ee",
      "#b9c3d4",
      "#94a0b6",
      "#66738b",
      "#364257",
      "#2a3447",
      "#1e2737",
      "#161d2b",
      "#0f141e",
      "#0b0f17",
    ],
  },
});

export function ColourSwitch() {
  const dark = useComputedColorScheme() === "dark";
  const { setColorScheme } = useMantineColorScheme();
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size="lg"
      aria-label={dark ? "Light colours" : "Dark colours"}
      onClick={() => setColorScheme(dark ? "light" : "dark")}
    >
      {dark ? <Sun size={18} /> : <Moon size={18} />}
    </ActionIcon>
  );
}
