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
export const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 }).format;
export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function moveName(action: number, dimensions: number): string {
  if (dimensions === 2) return ["down", "right", "up", "left"][action];
  return `${action < dimensions ? "+" : "−"} axis ${action % dimensions}`;
}

export const PLACES = ["1st", "2nd", "3rd", "4th"];

/** With as many decimals as it takes for different numbers to read differently. */
export function distinctly(values: number[], fewest: number): string[] {
  for (let digits = fewest; ; digits++) {
    const words = values.map((value) => value.toFixed(digits));
    if (new Set(words.map(Number)).size >= new Set(values).size || digits === 6) return words;
  }
}
