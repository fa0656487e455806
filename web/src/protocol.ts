// Generated from snakelab.server.schema by: make types

export interface Protocol {
  request: Open | SetSpeed | Pause | Key | Step | Seek | Hand | Rescue | Look | Save | Ack;
  reply: Scene | Tick | Status | Brain | Insight | File | Busy | Problem;
  reel: Reel;
  resource:
    | AgentInfo
    | SettingInfo
    | RecipeInfo
    | Lab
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
/**
 * Begin a game for each player, on one seed. What is left out comes from the first agent that remembers it.
 */
export interface Open {
  type: "open";
  /**
   * @minItems 1
   * @maxItems 4
   */
  players: string[];
  board?: string | null;
  wrap?: boolean | null;
  rules?: string | null;
  home?: string | null;
  seed?: number | null;
}
/**
 * Moves a second. At 0 a game moves only on a key or a step, and null is flat out.
 */
export interface SetSpeed {
  type: "speed";
  speed: number | null;
}
export interface Pause {
  type: "pause";
  paused: boolean;
}
export interface Key {
  type: "key";
  action: number;
}
export interface Step {
  type: "step";
}
export interface Seek {
  type: "seek";
  step: number;
}
/**
 * Give a game to another player from the present move. What had followed that move is forgotten.
 */
export interface Hand {
  type: "hand";
  seat: number;
  player: string;
}
/**
 * Go back to the last move at which the tail could still be reached.
 */
export interface Rescue {
  type: "rescue";
  seat: number;
}
/**
 * Ask for insights into the first game's agent, or stop them.
 */
export interface Look {
  type: "look";
  on: boolean;
}
export interface Save {
  type: "save";
  seat: number;
  kind: "record" | "gif" | "page";
}
/**
 * A tick has been drawn. Without these the games wait, so nothing piles up for a slow or hidden tab.
 */
export interface Ack {
  type: "ack";
}
export interface Scene {
  type: "scene";
  board: BoardInfo;
  rules: string;
  home?: string | null;
  seed: number;
  players: Player[];
  seats: Frame[];
  longest: number;
}
export interface BoardInfo {
  name: string;
  shape: number[];
  wrap: boolean;
  obstacles: number[];
  cells: number;
  flat_steps: [number, number][];
}
export interface Player {
  id: string;
  name: string;
  assist: string | null;
  can_search: boolean;
  alone: boolean;
  caveat: string;
}
/**
 * One game: all its cells in a scene, and those that changed in a tick.
 */
export interface Frame {
  cells: number[];
  score: number;
  step: number;
  ending?: string | null;
  to?: number[] | null;
  fatal: number;
  food: number[];
}
export interface Tick {
  type: "tick";
  seats: Frame[];
}
export interface Status {
  type: "status";
  paused: boolean;
  waiting: boolean;
}
/**
 * What doesn't change about the agent that is being looked into.
 */
export interface Brain {
  type: "brain";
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
export interface Insight {
  type: "insight";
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
export interface Problem {
  type: "error";
  text: string;
}
/**
 * All that a page shows: a game, or a race.
 */
export interface Reel {
  board: BoardInfo;
  about: string;
  speed: number;
  tracks: Track[];
}
/**
 * One whole game, from which any of its positions can be read.
 */
export interface Track {
  player: Player;
  trail: number[];
  stages: Stage[];
  steps: number;
  ending: string | null;
  brain?: Brain | null;
  insights: {
    [k: string]: {
      [k: string]: unknown;
    };
  };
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
  recipes: string[];
  rules: string[];
  first_agent: string;
}
export interface Start {
  recipe: string;
  changes: {
    [k: string]: boolean | number | string;
  };
  speed?: number | null;
}
/**
 * For a run. `more` is what to add to its budget, in its own unit.
 */
export interface Order {
  do: "stop" | "resume" | "pace" | "step";
  speed?: number | null;
  more: number;
}
export interface RunInfo {
  name: string;
  recipe: string;
  kind: string;
  board: string;
  unit: string;
  state: "starting" | "training" | "stopped" | "finished" | "broken";
  ours: boolean;
  speed?: number | null;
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
