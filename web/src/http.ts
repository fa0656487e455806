import { useCallback, useEffect, useRef, useState, useSyncExternalStore } from "react";

import { addressOf } from "./address";

export const api = (path: string, query: Parameters<typeof addressOf>[0] = {}) => `/api/${path}${addressOf(query)}`;

/** Why the lab no longer lets this browser in. Once it is set, the whole page gives way to it. */
let lockedOut: string | undefined;
const LOCKED = "locked out";

function subscribe(listener: () => void) {
  addEventListener(LOCKED, listener);
  return () => removeEventListener(LOCKED, listener);
}

export const useLockedOut = () => useSyncExternalStore(subscribe, () => lockedOut);

export async function ask(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => Promise.reject(new Error("The lab isn't answering.")));
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  if (answer.locked) {
    lockedOut = answer.error;
    dispatchEvent(new Event(LOCKED));
  }
  throw new Error(answer.error ?? `The lab answered with status ${response.status}.`);
}

export const get = async <T>(url: string): Promise<T> => (await ask(url)).json();

export function download(data: Blob, name: string) {
  const href = URL.createObjectURL(data);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
export async function post<T>(url: string, body: object = {}): Promise<T> {
  const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await ask(url, { method: "POST", ...(body instanceof Blob ? { body } : json) })).json();
}

/**
 * What is at `url`, asked for again `every` milliseconds after each answer, and whenever `key` changes.
 * A hidden tab stops asking, and one that loses the lab goes on trying.
 */
export function useResource<T>(url: string | null, every = 0, key: unknown = null) {
  const [state, setState] = useState<{ data?: T; error?: string }>({});
  const [turn, setTurn] = useState(0);
  const latest = useRef<string>(undefined);
  useEffect(() => {
    let timer: number;
    let wanted = true;
    async function poll() {
      let wait = every;
      try {
        const text = await (await ask(url!)).text();
        if (wanted && text !== latest.current) setState({ data: JSON.parse((latest.current = text)) });
      } catch (error) {
        if (wanted) setState((before) => ({ data: before.data, error: (error as Error).message }));
        latest.current = undefined;
        wait = 1500;
      }
      if (wanted && wait && !lockedOut) timer = window.setTimeout(pollIfSeen, wait);
    }
    function pollIfSeen() {
      if (document.hidden) timer = window.setTimeout(pollIfSeen, 300);
      else poll();
    }
    if (url) poll();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [url, every, key, turn]);
  return { ...state, refresh: useCallback(() => setTurn((before) => before + 1), []) };
}

/** Runs requests that change something, and keeps the latest failure. */
export function useAction() {
  const [busy, setBusy] = useState<string>();
  const [error, setError] = useState<string>();
  async function run(name: string, action: () => Promise<unknown>) {
    setBusy(name);
    setError(undefined);
    await action().catch((failure: Error) => setError(failure.message));
    setBusy(undefined);
  }
  return { busy, error, run, forget: () => setError(undefined) };
}
