// Generated from snakelab.server.schema by: make types

export interface Protocol {
  request:
    | Open
    | Change
    | Choose
    | Add
    | Remove
    | Hand
    | SetSpeed
    | Turns
    | Pause
    | Key
    | Step
    | Seek
    | Rescue
    | Look
    | Save
    | Ack;
  reply: Scene | Tick | Status | File | Busy | Problem;
  reel: Reel;
  resource:
    | AgentInfo
    | SettingInfo
    | RecipeInfo
    | Lab
    | Fault
    | Item
    | Rename
    | Removed
    | Start
    | Order
    | RunInfo
    | SweepInfo
    | Curves
    | Kept
    | Family
    | GeneticView
    | QView
    | TestResult
    | Results;
}
export interface Open {
  number?: number | null;
  type: "open";
  setup: Setup;
  mend?: boolean | null;
}
/**
 * A game for each player, on one seed. What is left out comes from the first agent that remembers it.
 */
export interface Setup {
  /**
   * @minItems 1
   * @maxItems 4
   */
  players: string[];
  board?: string | null;
  wrap?: boolean | null;
  rules?: string | null;
  home?: string | null;
  seed?: number | string | null;
}
/**
 * Begin again, with whatever is left out as it is.
 */
export interface Change {
  number?: number | null;
  type: "change";
  board?: string | null;
  wrap?: boolean | null;
  rules?: string | null;
  seed?: string | null;
}
/**
 * Another player for a seat. A game that goes on is handed over at the present move, unless `afresh`.
 */
export interface Choose {
  number?: number | null;
  type: "choose";
  seat: number;
  player?: string | null;
  search?: number | null;
  afresh?: boolean | null;
}
export interface Add {
  number?: number | null;
  type: "add";
}
export interface Remove {
  number?: number | null;
  type: "remove";
  seat: number;
}
/**
 * Give a game to another player from the present move. What had followed that move is forgotten.
 */
export interface Hand {
  number?: number | null;
  type: "hand";
  seat: number;
  player?: string | null;
}
/**
 * Moves a second. At 0 a game moves only on a key or a step, and null is flat out.
 */
export interface SetSpeed {
  number?: number | null;
  type: "speed";
  speed: number | null;
}
/**
 * Whether a person's game waits for each key.
 */
export interface Turns {
  number?: number | null;
  type: "turns";
  on: boolean;
}
export interface Pause {
  number?: number | null;
  type: "pause";
  paused?: boolean | null;
}
/**
 * It also takes a single game from its agent, and goes on from where a person's game was wound back to.
 */
export interface Key {
  number?: number | null;
  type: "key";
  action: number;
}
export interface Step {
  number?: number | null;
  type: "step";
}
export interface Seek {
  number?: number | null;
  type: "seek";
  step: number;
}
/**
 * Go back to the last move at which the tail could still be reached.
 */
export interface Rescue {
  number?: number | null;
  type: "rescue";
  seat: number;
}
/**
 * Ask for insights into the first game's agent, or stop them.
 */
export interface Look {
  number?: number | null;
  type: "look";
  on: boolean;
}
export interface Save {
  number?: number | null;
  type: "save";
  seat: number;
  kind: "record" | "gif" | "page";
}
/**
 * A tick has been drawn. Without these the games wait, so nothing piles up for a slow or hidden tab.
 */
export interface Ack {
  number?: number | null;
  type: "ack";
}
export interface Scene {
  seats: Frame[];
  brain?: Brain | null;
  insight?: Insight | null;
  outcome?: Outcome | null;
  type: "scene";
  setup: Setup;
  board: BoardInfo;
  rule_sets: string[];
  players: Player[];
  longest: number;
}
/**
 * One game: all its cells in a scene, and those that changed in a tick.
 */
export interface Frame {
  cells: number[];
  score: number;
  step: number;
  heading: number;
  ending?: string | null;
  to?: number[] | null;
  fatal: number;
  food: number[];
}
/**
 * What doesn't change about the agent that is being looked into.
 */
export interface Brain {
  about: string;
  inputs: string[];
  input_count: number;
  layers: LayerInfo[];
  table: TableInfo | null;
}
export interface LayerInfo {
  units: number;
  shown: string[];
  weights: number[][];
}
/**
 * State 16 × direction + blocked, where the bits of `blocked` are the sides, the first highest.
 */
export interface TableInfo {
  directions: string[];
  sides: string[];
  moves: string[];
  states: TableCell[];
}
export interface TableCell {
  move: string | null;
  verdict: "unvisited" | "sensible" | "poor" | "trapped";
  scores: number[];
}
/**
 * One decision: the next, or in a game that was lost, the last.
 */
export interface Insight {
  rays: number[][];
  patch: number[];
  route: number[];
  cycle: number[];
  lines: number[][];
  inputs: number[];
  layers: number[][];
  state: number | null;
  scores: (number | null)[];
  action: number;
  output: number | null;
  made: number;
}
/**
 * Of a race that is over.
 */
export interface Outcome {
  places: number[];
  verdict: string;
}
export interface BoardInfo {
  name: string;
  shape: number[];
  wrap: boolean;
  obstacles: number[];
  cells: number;
}
export interface Player {
  id: string;
  name: string;
  about: string;
  assist: string | null;
  since: number;
  learned?: string | null;
  can_search: boolean;
  alone: boolean;
  caveat: string;
}
export interface Tick {
  seats: Frame[];
  brain?: Brain | null;
  insight?: Insight | null;
  outcome?: Outcome | null;
  type: "tick";
  players?: Player[] | null;
}
/**
 * It follows the answer to every request, and greets a new connection.
 */
export interface Status {
  type: "status";
  heard: number;
  paused: boolean;
  waiting: boolean;
  speed?: number | null;
  fastest?: number | null;
  by_turns: boolean;
  looking: boolean;
}
export interface File {
  type: "file";
  name: string;
  base64: string;
}
/**
 * The answer is on its way. The next message ends this.
 */
export interface Busy {
  type: "busy";
  text: string;
}
/**
 * Something was refused, or done otherwise than was asked.
 */
export interface Problem {
  type: "error";
  text: string;
  place: "board" | "seed" | "players" | "game";
}
/**
 * All that a page shows: a game, or a race.
 */
export interface Reel {
  board: BoardInfo;
  about: string;
  speed: number;
  tracks: Track[];
  outcome?: Outcome | null;
}
/**
 * One whole game, from which any of its positions can be read.
 */
export interface Track {
  authors: Author[];
  trail: number[];
  headings: number[];
  stages: Stage[];
  steps: number;
  to: number[];
  ending: string | null;
  insights: {
    [k: string]: {
      [k: string]: unknown;
    };
  };
}
/**
 * Of the moves from `player.since` until the next took over.
 */
export interface Author {
  player: Player;
  brain?: Brain | null;
}
/**
 * What holds from one step until the snake next eats.
 */
export interface Stage {
  step: number;
  score: number;
  length: number;
  food: number | null;
}
export interface AgentInfo {
  id: string;
  name: string;
  group: "built-in" | "run" | "file" | "bot";
  assist: string;
  board: string | null;
  about: string;
}
export interface SettingInfo {
  key: string;
  help: string;
  value: boolean | number | string | null;
  choices: string[];
  low: number | null;
  high: number | null;
  prominent: boolean;
}
export interface RecipeInfo {
  name: string;
  about: string;
  kind: string;
  first_speed: number | null;
  settings: SettingInfo[];
}
export interface Lab {
  owner: boolean;
  recipes: {
    [k: string]: string | null;
  };
  first_agent: string;
  films: string[];
}
/**
 * In a form. It is an ordinary answer, since people make them as they type.
 */
export interface Fault {
  error: string;
  key: string | null;
}
export interface Item {
  kind: "run" | "sweep" | "agent";
  name: string;
}
export interface Rename {
  item: Item;
  to: string;
}
export interface Removed {
  id: string;
  kind: "run" | "sweep" | "agent";
  name: string;
  removed_at: number;
}
export interface Start {
  recipe: string;
  changes: {
    [k: string]: boolean | number | string;
  };
  speed?: number | null;
}
/**
 * For a run. `more` is how much further it goes, in its own unit.
 */
export interface Order {
  do: "stop" | "resume" | "pace" | "pause" | "go" | "step";
  speed?: number | null;
  more: number;
}
export interface RunInfo {
  name: string;
  recipe: string;
  kind: string;
  board: string;
  unit: string;
  state: "starting" | "training" | "stopped" | "finished" | "broken" | "missing";
  ours: boolean;
  speed?: number | null;
  paused: boolean;
  sweep?: string | null;
  paceable: boolean;
  problem?: string | null;
  spent: number;
  budget?: number | null;
  progress: number;
  seconds: number;
  rounds: number;
  champion_score?: number | null;
  best_score: number;
}
export interface SweepInfo {
  name: string;
  training: boolean;
}
/**
 * At most a few hundred points, each the mean of adjacent rounds.
 */
export interface Curves {
  columns: {
    [k: string]: number[];
  };
  endings: {
    [k: string]: number[];
  };
  remark: string | null;
}
export interface Kept {
  rounds: number[];
}
export interface Family {
  genes: number;
  first: number[];
  second: number[];
  child: number[];
  mutated: number[];
}
export interface GeneticView {
  kind: "genetic";
  board: BoardInfo;
  generation: number;
  move: number;
  population: number;
  ranks: number[];
  games: Frame[];
  family: Family | null;
}
export interface QView {
  kind: "q-learning";
  board: BoardInfo;
  episode: number;
  epsilon: number;
  game: Frame;
  state: number | null;
  states: number;
  states_visited: number;
  table: TableInfo | null;
}
export interface TestResult {
  games: number;
  conditions: string;
  assist: string;
  mean_score: number;
  interval: [number, number] | null;
  max_score: number;
  win_rate: number;
  endings: {
    [k: string]: number;
  };
}
export interface Results {
  seeds: number;
  finished: number;
  trials: number;
  rankings: Ranking[];
}
/**
 * Of one board and rule set, best first.
 */
export interface Ranking {
  world: string;
  games: number;
  standings: Standing[];
}
export interface Standing {
  label: string;
  fixed: boolean;
  assist: string;
  scores: {
    [k: string]: number;
  };
  diverged: number;
  mean_score: number;
  interval: [number, number] | null;
  difference: number | null;
  difference_interval: [number, number] | null;
  finding: string;
  win_rate: number;
  steps_to_win: number | null;
  steps: number;
  seconds: number;
  band: Band | null;
}
/**
 * The champions' validation mean across seeds as training goes on, with its 95% interval.
 */
export interface Band {
  steps: number[];
  mean: number[];
  low: number[];
  high: number[];
}
