/** The page's address: a path and a query. Both follow the #, so they also work from disk. */

import { signal } from "@preact/signals";

function read() {
  const [path = "", query] = location.hash.slice(1).split("?");
  return { path, query: new URLSearchParams(query) };
}

/** The current address. It follows navigation, but not `setQuery`. */
export const route = signal(read());
addEventListener("hashchange", () => {
  route.value = read();
});

/** Replaces the query, without leaving the page or adding to the browser's history. */
export function setQuery(query: URLSearchParams): void {
  history.replaceState(null, "", `#${read().path}?${query}`);
}

export function runPath(run: string): string {
  return `/runs/${run}`;
}

export function livePath(run: string): string {
  return `/live/${run}`;
}

export function battlePath(run: string, series: number, number: number): string {
  return `${runPath(run)}/battles/${series}/${number}`;
}
