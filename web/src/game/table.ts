/** What the lab has said of one table's games, as a store that React can follow. The lab holds all their settings. */
import { useEffect, useState, useSyncExternalStore } from "react";

import { download } from "../http";
import type { Brain, Insight, Outcome, Player, Problem, Scene, Status, Tick } from "../protocol";
import { Connection, type Reply, type Request } from "./connection";
import { Picture } from "./picture";

export const YOU = "you";
const CHOOSING = ["open", "change", "choose", "add", "remove", "hand"];
const RESTARTED = "The lab no longer had this game, so it has begun again.";

export interface TableState {
  scene?: Scene;
  status?: Status;
  players: Player[];
  pictures: Picture[];
  over: boolean;
  step: number;
  longest: number;
  brain?: Brain | null;
  insight?: Insight | null;
  outcome?: Outcome | null;
  busy?: string;
  lost: boolean;
  problems: Problem[];
  /** What has been asked for and not yet answered. Controls show it, so that they don't jump back meanwhile. */
  wishes: Request[];
}

export class Table {
  state: TableState = {
    players: [],
    pictures: [],
    over: false,
    step: 0,
    longest: 0,
    lost: false,
    problems: [],
    wishes: [],
  };
  readonly connection = new Connection({
    receive: (reply) => this.receive(reply),
    restart: () => this.restart(),
    changed: () => this.update({}),
  });
  private nextSeek?: Request;
  private readonly listeners = new Set<() => void>();

  send(request: Request) {
    this.sendSeek();
    this.connection.send(request);
    const outdated = (problem: Problem) => problem.place === "game" || CHOOSING.includes(request.type);
    this.update({ problems: this.state.problems.filter((problem) => !outdated(problem)) });
  }

  /** One at a time, since each replays the game. The latest wish waits its turn. */
  seek(step: number) {
    this.nextSeek = { type: "seek", step };
    this.update({});
  }

  newGame() {
    this.send({ type: "change", seed: "" });
  }

  playYourself() {
    this.send({ type: "choose", seat: 0, player: YOU, afresh: true });
  }

  dismiss(problem: Problem) {
    this.update({ problems: this.state.problems.filter((each) => each !== problem) });
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  private sendSeek() {
    if (this.nextSeek) this.connection.send(this.nextSeek);
    this.nextSeek = undefined;
  }

  private update(change: Partial<TableState>) {
    if (!this.connection.pending.some((request) => request.type === "seek")) this.sendSeek();
    const { pending, lost } = this.connection;
    this.state = { ...this.state, ...change, lost, wishes: this.nextSeek ? [...pending, this.nextSeek] : pending };
    this.listeners.forEach((listener) => listener());
  }

  private restart(): Request[] {
    const { scene, status } = this.state;
    if (!scene || !status) return [];
    this.update({ problems: [{ type: "error", text: RESTARTED, place: "game" }] });
    const turns: Request[] =
      status.by_turns === scene.board.shape.length > 2 ? [] : [{ type: "turns", on: status.by_turns }];
    return [
      { type: "speed", speed: status.speed ?? null },
      { type: "look", on: status.looking },
      ...turns,
      { type: "open", setup: scene.setup, mend: true },
    ];
  }

  private receive(reply: Reply) {
    this.state = { ...this.state, busy: undefined };
    switch (reply.type) {
      case "scene": {
        const pictures = reply.seats.map((frame) => new Picture(frame));
        const problems = this.state.scene && !this.state.lost ? this.state.problems : [];
        const change = { scene: reply, pictures, brain: reply.brain, problems };
        return this.update({ ...change, ...this.moment(reply, pictures, reply.longest) });
      }
      case "tick":
        reply.seats.forEach((frame, seat) => this.state.pictures[seat].apply(frame));
        requestAnimationFrame(() => this.connection.acknowledge()); // A hidden tab has no frames, so its games wait.
        return this.update({
          brain: reply.brain ?? this.state.brain,
          ...this.moment(reply, this.state.pictures, this.state.longest),
        });
      case "status":
        return this.update({ status: reply });
      case "busy":
        return this.update({ busy: reply.text });
      case "error":
        return this.update({ problems: [...this.state.problems.filter(({ text }) => text !== reply.text), reply] });
      case "file":
        download(new Blob([Uint8Array.from(atob(reply.base64), (character) => character.charCodeAt(0))]), reply.name);
        return this.update({});
    }
  }

  private moment({ players, insight, outcome }: Scene | Tick, pictures: Picture[], longest: number) {
    const step = Math.max(...pictures.map((picture) => picture.frame.step));
    const over = pictures.every((picture) => picture.frame.ending);
    return { players: players ?? this.state.players, insight, outcome, step, over, longest: Math.max(longest, step) };
  }
}

export function useTable(): Table {
  const [table] = useState(() => new Table());
  useEffect(() => {
    const { open, close } = table.connection;
    const leave = (event: PageTransitionEvent) => event.persisted || close();
    open();
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      close();
    };
  }, [table]);
  return table;
}

/** Draws again only when the chosen part of the state changes. */
export function useTableState<T>(table: Table, choose: (state: TableState) => T): T {
  return useSyncExternalStore(table.subscribe, () => choose(table.state));
}

/** The latest request of a type that is still on its way. */
export function useWish<Type extends Request["type"]>(table: Table, type: Type) {
  type Wish = Extract<Request, { type: Type }>;
  return useTableState(table, ({ wishes }) => wishes.findLast((wish): wish is Wish => wish.type === type));
}
