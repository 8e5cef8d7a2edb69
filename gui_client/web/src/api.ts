/** Asking the server, and noticing when it has gone. */

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";

const POLL_MILLISECONDS = 1500;

/** Why the last request got no answer, until one does. */
export const outage = signal<string | null>(null);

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
        outage.value = null;
        setFetched({ data });
        if (mayChange?.(data)) again();
      } catch (error) {
        if (!isWanted) return;
        outage.value = error instanceof Outage ? error.message : null;
        if (error instanceof Outage) again();
        else setFetched({ error: (error as Error).message });
      }
    };
    ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, parse, mayChange]);
  return fetched;
}
