export const ENDINGS: Record<string, string> = {
  won: "Filled the board",
  wall: "Hit a wall",
  body: "Hit itself",
  starved: "Starved",
  step_limit: "Ran out of steps",
};

export const ASSISTS: Record<string, string> = {
  none: "It sees only cells and offsets.",
  mask: "Fatal moves are removed for it.",
  features: "It is given the results of searches.",
  search: "It tries each move on a copy of the game before it chooses.",
  solver: "It is a program, and has learned nothing.",
};

export const ARROWS: Record<string, string> = { up: "↑", right: "→", down: "↓", left: "←" };

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const count = (value: number) => (value < 1e6 ? whole : compact).format(value);
export const short = (value: number) => compact.format(value);
export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function moveName(action: number, dimensions: number): string {
  if (dimensions === 2) return ["down", "right", "up", "left"][action];
  return `${action < dimensions ? "+" : "−"} axis ${action % dimensions}`;
}
