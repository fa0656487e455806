/** The page's address holds what is on screen, so that a link or a reload opens it again. */
import { useSyncExternalStore } from "react";

type Values = Record<string, string | number | boolean | string[] | null | undefined>;

export function addressOf(values: Values): string {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(values)) {
    for (const each of [value ?? []].flat()) query.append(key, String(each));
  }
  return `?${query}`;
}

let visit = { number: 0, query: new URLSearchParams(location.search) };
const listeners = new Set<() => void>();

function arrive() {
  visit = { number: visit.number + 1, query: new URLSearchParams(location.search) };
  listeners.forEach((listener) => listener());
}
addEventListener("popstate", arrive);

export function go(values: Values) {
  history.pushState(null, "", addressOf(values));
  arrive();
}

/** Bring the address up to date with the screen, without visiting it. */
export function remember(values: Values) {
  if (addressOf(values) !== location.search) history.replaceState(null, "", addressOf(values));
}

/** The props of a real link that doesn't reload the page. */
export function linkTo(values: Values) {
  return {
    component: "a" as const,
    href: addressOf(values),
    onClick(event: React.MouseEvent) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(values);
    },
  };
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useVisit = () => useSyncExternalStore(subscribe, () => visit);
