/** A table's WebSocket. It comes back when it is lost, and each request is obeyed once, in order. */
import { api, get } from "../http";
import type { Protocol } from "../protocol";

export type Request = Protocol["request"];
export type Reply = Protocol["reply"];

const GOODBYE = 4000; // The lab keeps the games of a socket that closes in any other way.
const LONGEST_WAIT = 1500;
const STALE = 3000; // milliseconds after which these are dropped, since a move that is made blind could be fatal
const MOVING = ["key", "step", "pause"];

interface Listener {
  receive(reply: Reply): void;
  /** What must be asked first of a lab that has heard nothing from this table, or has forgotten it. */
  restart(): Request[];
  changed(): void;
}

export class Connection {
  /** The requests that the lab hasn't confirmed. */
  pending: Request[] = [];
  lost = false;
  private readonly key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  private readonly sentAt = new WeakMap<Request, number>();
  private socket?: WebSocket;
  private ready = false;
  private count = 0;
  private failures = 0;
  private retry?: number;

  constructor(private readonly listener: Listener) {}

  open = () => {
    const socket = (this.socket = new WebSocket(
      location.origin.replace("http", "ws") + api("game", { table: this.key }),
    ));
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = () => {
      // A browser doesn't say why a socket was refused, and this finds out whether the link has expired.
      if (!this.ready) get(api("lab")).catch(() => {});
      [this.ready, this.lost] = [false, true];
      this.retry = window.setTimeout(this.open, Math.min(250 * this.failures++, LONGEST_WAIT));
      this.listener.changed();
    };
  };

  close = () => {
    clearTimeout(this.retry);
    this.ready = false;
    const socket = this.socket!;
    socket.onclose = socket.onmessage = null;
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close(GOODBYE);
    else socket.close(GOODBYE);
  };

  send(request: Request) {
    const numbered = { ...request, number: ++this.count };
    this.pending = [...this.pending, numbered];
    this.sentAt.set(numbered, Date.now());
    if (this.ready) this.write(numbered);
  }

  acknowledge() {
    if (this.ready) this.write({ type: "ack" });
  }

  private write(request: Request) {
    if (this.socket!.readyState === WebSocket.OPEN) this.socket!.send(JSON.stringify(request));
  }

  private receive(reply: Reply) {
    if (reply.type === "status") {
      this.pending = this.pending.filter((request) => request.number! > reply.heard);
      if (!this.ready) {
        const isStale = (request: Request) =>
          MOVING.includes(request.type) && Date.now() - this.sentAt.get(request)! > STALE;
        const unheard = this.pending.filter((request) => !isStale(request));
        [this.ready, this.lost, this.failures, this.pending] = [true, false, 0, []];
        const again = reply.heard ? unheard : [...this.listener.restart(), ...unheard];
        for (const request of again) this.send(request);
      }
    }
    this.listener.receive(reply);
  }
}
