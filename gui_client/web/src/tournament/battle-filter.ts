/** The filter and page of a list of battles, which are kept in the page's address. */

import { signal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { route, setQuery } from "../route";

/** The default filter. Its keys are those of the server's query. */
const NO_FILTER = {
  faction: "",
  winner: "",
  loser: "",
  drawn: false,
  reason: "",
  series: "",
  start: "",
  has_replay: true,
  has_faults: false,
  latest_first: false,
};
export type Filter = typeof NO_FILTER;

/** Which battles a list shows. */
interface Listing {
  filter: Filter;
  /** The last battle of each earlier page, as "SERIES:NUMBER". */
  earlier: string[];
}

/** The path of the API that gives a listing's battles. */
export function listingPath(run: string, filter: Partial<Filter>, after?: string): string {
  const given = Object.entries(filter).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  const [series = "", number] = after?.split(":") ?? [];
  if (number) query.set("after_series", series);
  if (number) query.set("after_number", number);
  return `/runs/${run}/battles?${query}`;
}

function readListing(query: URLSearchParams, defaults: Filter): Listing {
  const entries = Object.entries(defaults).map(([key, value]) => {
    const text = query.get(key) ?? String(value);
    return [key, typeof value === "boolean" ? text === "true" : text];
  });
  return { filter: Object.fromEntries(entries), earlier: query.get("after")?.split(" ") ?? [] };
}

function listingQuery({ filter, earlier }: Listing, defaults: Filter): URLSearchParams {
  const changed = Object.entries(filter).filter(
    ([key, value]) => value !== defaults[key as keyof Filter],
  );
  const query = new URLSearchParams(changed.map(([key, value]) => [key, String(value)]));
  if (earlier.length > 0) query.set("after", earlier.join(" "));
  return query;
}

/** Like `useState`, for the listing in the address. `initial` replaces some of the defaults. */
export function useListing(initial?: Partial<Filter>): [Listing, (listing: Listing) => void] {
  const [defaults] = useState({ ...NO_FILTER, ...initial });
  const { query } = route.value;
  const listing = useMemo(() => signal(readListing(query, defaults)), [query, defaults]);
  const setListing = (changed: Listing) => {
    listing.value = changed;
    setQuery(listingQuery(changed, defaults));
  };
  return [listing.value, setListing];
}
