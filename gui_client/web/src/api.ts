/** Asking the server, and noticing when it has gone. */

import { computed, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";

const POLL_MILLISECONDS = 1500;

/** By path: why the last request got no answer, until one does. */
const outages = signal<Record<string, string | null>>({});
export const outage = computed(() => Object.values(outages.value).find(Boolean) ?? null);

function noteOutage(path: string, cause: string | null): void {
  if ((outages.value[path] ?? null) !== cause) outages.value = { ...outages.value, [path]: cause };
}

class Outage extends Error {}

async function fetchText(path: string): Promise<string> {
  const lost = () => {
    throw new Outage("The connection to the viewer is lost.");
  };
  const response = await fetch(`api${path}`).catch(lost);
  const text = await response.text().catch(lost);
  if (response.ok) return text;
  const isOurs = response.headers.get("content-type") === "application/json";
  const cause = isOurs ? JSON.parse(text).error : `the server answered ${response.status}`;
  const sentence = `${cause[0].toUpperCase()}${cause.slice(1)}.`;
  throw response.status >= 502 ? new Outage(sentence) : new Error(sentence);
}

export interface Fetched<T> {
  data?: T;
  error?: string;
}

interface Options<T> {
  parse?: (text: string) => T;
  /** Whether to ask again in a moment. */
  mayChange?: (data: T) => boolean;
}

export const always = () => true;

/** Fetches a path of the API, retrying through an outage. What it last had stays meanwhile. */
export function useFetched<T>(path: string, options: Options<T> = {}): Fetched<T> {
  const [fetched, setFetched] = useState<Fetched<T>>({});
  const { parse = JSON.parse, mayChange } = options;
  useEffect(() => {
    let timer = 0;
    let isWanted = true;
    const again = () => {
      timer = window.setTimeout(() => (document.hidden ? again() : ask()), POLL_MILLISECONDS);
    };
    const ask = async () => {
      try {
        const data: T = parse(await fetchText(path));
        if (!isWanted) return;
        noteOutage(path, null);
        setFetched({ data });
        if (mayChange?.(data)) again();
      } catch (error) {
        if (!isWanted) return;
        noteOutage(path, error instanceof Outage ? error.message : null);
        if (error instanceof Outage) again();
        else setFetched({ error: (error as Error).message });
      }
    };
    ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
      noteOutage(path, null);
    };
  }, [path, parse, mayChange]);
  return fetched;
}
