/** The query of a link to a moment: the time, and every choice of what the page shows of it. */

import { batch, type Signal } from "@preact/signals";
import { HEAT_MEASURES } from "../replay/heat";
import { TOPICS } from "../replay/log";
import { kindsOf, MEASURES } from "../replay/tallies";
import { GROUPINGS } from "../replay/timeline-groups";
import { TABS } from "../review/panel-state";
import { CAMERA_MODES, type CameraPose } from "../scene/frame";
import type { Session } from "./session";

/** A choice that a link can hold. `parse` gives undefined for text that is no valid value. */
interface Choice {
  signal: Signal<unknown>;
  parse: (text: string) => unknown;
}

function oneOf(signal: Signal<unknown>, values: readonly unknown[]): Choice {
  return { signal, parse: (text) => values.find((value) => String(value) === text) };
}

function parsePose(text: string): CameraPose | undefined {
  const numbers = text.split("_").map(Number);
  return numbers.length === 6 && numbers.every(Number.isFinite)
    ? (numbers as CameraPose)
    : undefined;
}

function encode(value: unknown): string {
  return Array.isArray(value) ? value.map((number) => +number.toFixed(3)).join("_") : String(value);
}

/** The link between a session and a query. The choices that it finds at first are the defaults. */
export class MomentLink {
  private readonly choices: (Choice & { key: string; initial: unknown })[];

  constructor(private readonly session: Session) {
    const { player, recording, panel } = session;
    const sides = [...recording.setup.sides.keys()];
    const choices: Record<string, Choice> = {
      warrior: oneOf(player.selected, [...recording.setup.seats.keys()]),
      side: oneOf(player.viewpoint, sides),
      camera: oneOf(session.camera, CAMERA_MODES),
      view: { signal: session.pose, parse: parsePose },
      heat: oneOf(session.heat, HEAT_MEASURES),
      bars: oneOf(session.showsBars, [true]),
      log: oneOf(player.topic, Object.keys(TOPICS)),
      only: oneOf(player.onlySelected, [true]),
      panel: oneOf(panel.tab, TABS),
      tall: oneOf(panel.isTall, [true]),
      by: oneOf(panel.grouping, GROUPINGS),
      chart: oneOf(panel.measure, Object.keys(MEASURES)),
      kind: oneOf(panel.kind, kindsOf(recording.latest.tallies, sides)),
      plans: oneOf(panel.planner, [...recording.plans.keys()]),
      losses: oneOf(panel.side, sides),
    };
    this.choices = Object.entries(choices).map(([key, choice]) => ({
      ...choice,
      key,
      initial: choice.signal.peek(),
    }));
  }

  /** Encodes the session's current moment, leaving out whatever is at its default. */
  query(): URLSearchParams {
    const { player, recording } = this.session;
    const [time, { count }] = [player.time.value, player.moment.value];
    const query = new URLSearchParams({ t: String(Math.floor(time * 100) / 100) });
    if (count !== recording.countAt(time)) query.set("event", String(count - 1));
    for (const { key, signal, initial } of this.choices) {
      if (signal.value !== initial) query.set(key, encode(signal.value));
    }
    return query;
  }

  /**
   * Moves the session to a query's moment, ignoring bad values.
   *
   * A query with no time starts playback, unless the user prefers reduced motion.
   */
  follow(query: URLSearchParams): void {
    const { player, recording } = this.session;
    const event = Number.parseInt(query.get("event") ?? "", 10);
    const hasEvent = event >= 0 && event < recording.events.length;
    const likesMotion = !matchMedia("(prefers-reduced-motion)").matches;
    batch(() => {
      if (hasEvent) player.showEvent(event);
      else player.seek(Number(query.get("t")) || 0);
      for (const { key, signal, parse, initial } of this.choices) {
        signal.value = parse(query.get(key) ?? "") ?? initial;
      }
      player.playing.value = likesMotion && !query.has("t") && !hasEvent;
    });
  }
}
