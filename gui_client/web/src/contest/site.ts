/** What the pages of a contest's site share. */

import type { StyleByName } from "../faction-styles";
import { plural } from "../format";
import type { Board, ContestPage, RoundLink } from "../generated/schemas";

/** The contest as the visitor knows it, and each faction's look and name. */
export interface Site {
  contest: ContestPage;
  styleOf: StyleByName;
  nameOf: (faction: string) => string;
}

/** The round with this key or, without one, the latest ladder or else the latest round. */
export function chooseRound(rounds: RoundLink[], key?: string): RoundLink | undefined {
  if (key) return rounds.find((round) => round.key === key);
  return rounds.find(({ kind }) => kind === "ladder") ?? rounds[0];
}

export const isUnfinished = (board: Board) => board.summary.status !== "finished";

/** Such as "2 Jan 2027, 17:00", in the browser's zone. */
export function formatTime(time: string): string {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** Such as "40 seconds" or "3 days". */
export function formatDuration(seconds: number): string {
  const units = [
    ["day", 86400],
    ["hour", 3600],
    ["minute", 60],
  ] as const;
  const [unit, length] = units.find(([, each]) => seconds >= 2 * each) ?? ["second", 1];
  return plural(Math.max(0, Math.round(seconds / length)), unit);
}

export function secondsBetween(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / 1000;
}

/** Such as "12 kB". */
export function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${Number((bytes / 1e6).toFixed(1))} MB`;
}
