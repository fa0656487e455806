/** The games on one socket, as a store that React can follow. */
import { useEffect, useState, useSyncExternalStore } from "react";

import type { Brain, File, Insight, Look, Open, Protocol, Scene } from "../protocol";
import { Picture } from "./picture";

type Request = Protocol["request"];
export type Setup = Omit<Open, "type">;

export interface TableState {
  scene?: Scene;
  pictures: Picture[];
  paused: boolean;
  waiting: boolean;
  over: boolean;
  step: number;
  longest: number;
  brain?: Brain;
  insight?: Insight;
  busy?: string;
  problem?: string;
}

export class Table {
  state: TableState = { pictures: [], paused: false, waiting: false, over: false, step: 0, longest: 0 };
  private socket?: WebSocket;
  private retry?: number;
  private seeks: number[] = [];
  private readonly listeners = new Set<() => void>();
  /** The requests to repeat on a new connection. */
  private readonly standing = new Map<string, Request>();

  connect() {
    const socket = (this.socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/game`));
    socket.onopen = () => this.standing.forEach((request) => this.send(request));
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = () => {
      this.seeks = [];
      this.update({ busy: "The connection is lost. Trying again…" });
      this.retry = window.setTimeout(() => this.connect(), 1500);
    };
  }

  disconnect() {
    clearTimeout(this.retry);
    const socket = this.socket!;
    socket.onclose = socket.onmessage = null;
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  }

  send(request: Request) {
    if (["open", "speed", "look"].includes(request.type)) this.standing.set(request.type, request);
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(request));
  }

  /** What is on screen, as it would be opened again. */
  get setup(): Setup | undefined {
    const scene = this.state.scene;
    if (!scene) return undefined;
    const players = scene.players.map((player) => player.id);
    return {
      players,
      board: scene.board.name,
      wrap: scene.board.wrap,
      rules: scene.rules,
      home: scene.home,
      seed: scene.seed,
    };
  }

  open(setup: Setup) {
    this.send({ type: "open", ...setup });
  }

  /** One at a time, since each replays the game. The latest wish waits its turn. */
  seek(step: number) {
    if (!this.seeks.length) this.send({ type: "seek", step });
    this.seeks = [...this.seeks.slice(0, 1), step];
  }

  togglePause() {
    this.send({ type: "pause", paused: !this.state.paused });
  }

  newGame() {
    if (this.setup) this.open({ ...this.setup, seed: null });
  }

  update(change: Partial<TableState>) {
    this.state = { ...this.state, ...change };
    this.listeners.forEach((listener) => listener());
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  private receive(reply: Protocol["reply"]) {
    this.state = { ...this.state, busy: undefined };
    switch (reply.type) {
      case "scene": {
        const pictures = reply.seats.map((frame) => new Picture(frame));
        const change = { scene: reply, pictures, insight: undefined, problem: undefined };
        this.update({ ...change, ...progress(pictures, reply.longest) });
        this.standing.set("open", { type: "open", ...this.setup! });
        const [, next] = this.seeks.splice(0);
        if (next !== undefined) this.seek(next);
        return;
      }
      case "tick":
        reply.seats.forEach((frame, seat) => this.state.pictures[seat].apply(frame));
        requestAnimationFrame(() => this.send({ type: "ack" })); // A hidden tab has no frames, so its games wait.
        return this.update(progress(this.state.pictures, this.state.longest));
      case "status":
        return this.update({ paused: reply.paused, waiting: reply.waiting });
      case "brain":
        return this.update({ brain: reply, insight: undefined });
      case "insight": // One may already have been on its way when looking stopped.
        return this.update({ insight: (this.standing.get("look") as Look).on ? reply : undefined });
      case "busy":
        return this.update({ busy: reply.text });
      case "error":
        this.seeks = [];
        return this.update({ problem: reply.text });
      case "file":
        download(reply);
        return this.update({});
    }
  }
}

function progress(pictures: Picture[], longest: number) {
  const step = Math.max(...pictures.map((picture) => picture.frame.step));
  return { step, longest: Math.max(longest, step), over: pictures.every((picture) => picture.frame.ending) };
}

function download(file: File) {
  const bytes = Uint8Array.from(atob(file.base64), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function useTable(): Table {
  const [table] = useState(() => new Table());
  useEffect(() => {
    table.connect();
    return () => table.disconnect();
  }, [table]);
  return table;
}

/** Draws again only when the chosen part of the state changes. */
export function useTableState<T>(table: Table, choose: (state: TableState) => T): T {
  return useSyncExternalStore(table.subscribe, () => choose(table.state));
}
