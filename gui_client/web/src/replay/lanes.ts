/** Each warrior's actions as spans of time, and who saw it when. */

import { codes } from "../generated/events";
import { countLeading } from "../numbers";
import type { BattleEvent, EventOf } from "./event";

export interface Span {
  /** The index of the event that began it. */
  event: number;
  verb: number;
  start: number;
  /** When it ended, or while it is open, when it is due. */
  end: number;
  /** An outcome's code, or null while it is open. */
  outcome: number | null;
  forced: boolean;
  seenBy: number;
  /** The ticks that the warrior had stood idle before it, waiting for its mind. */
  late: number;
  /** Whether it cut a recovery short. */
  cancels: boolean;
}

export class Lane {
  readonly spans: Span[] = [];
  readonly refusals: EventOf<"refuse">[] = [];
  /** The most that any of its spans was late by. */
  longestIdle = 0;
  private idleSince: number | null = null;
  private readonly sights: { event: number; seenBy: number }[] = [];

  add(event: BattleEvent): void {
    const began = {
      event: event.index,
      outcome: null,
      seenBy: event.seen_by,
      late: 0,
      cancels: false,
    };
    switch (event.kind) {
      case "enter":
        this.idleSince = event.tick === 0 ? 0 : null;
        this.sights.push({ event: event.index, seenBy: event.seen_by });
        break;
      case "sight":
        this.sights.push({ event: event.index, seenBy: event.seen_by });
        break;
      case "declare": {
        const { verb, since, due, forced } = event;
        const late = Math.max(0, since - (this.idleSince ?? since));
        const before = this.spans.at(-1);
        const cancels = before?.verb === codes.RECOVERING && before.outcome === codes.INTERRUPTED;
        this.spans.push({
          ...began,
          verb,
          start: since,
          end: due,
          forced: forced === 1,
          late,
          cancels,
        });
        this.longestIdle = Math.max(this.longestIdle, late);
        this.idleSince = null;
        break;
      }
      case "recover": {
        const { since, until } = event;
        this.spans.push({
          ...began,
          verb: codes.RECOVERING,
          start: since,
          end: until,
          forced: true,
        });
        break;
      }
      case "refuse":
        this.refusals.push(event);
        break;
      case "stun": {
        this.close(event.tick, codes.INTERRUPTED);
        const { tick, until } = event;
        this.spans.push({ ...began, verb: codes.STUNNED, start: tick, end: until, forced: true });
        break;
      }
      case "attack":
      case "complete":
        this.close(event.tick, event.outcome);
        break;
      case "cancel":
      case "death":
        this.close(event.tick, codes.INTERRUPTED);
        break;
    }
  }

  /** The span that this event began, or else the last one before it. */
  spanAt(event: number): Span | undefined {
    return this.spans[countLeading(this.spans, (span) => span.event <= event) - 1];
  }

  /** The sides that saw the warrior just after this event. */
  seenByAt(event: number): number | undefined {
    return this.sights[countLeading(this.sights, (sight) => sight.event <= event) - 1]?.seenBy;
  }

  between(from: number, to: number): Span[] {
    return this.spans.slice(
      countLeading(this.spans, (span) => span.end < from),
      countLeading(this.spans, (span) => span.start <= to),
    );
  }

  private close(tick: number, outcome: number): void {
    const span = this.spans.at(-1);
    if (span?.outcome !== null) return;
    span.end = tick;
    span.outcome = outcome;
    this.idleSince = tick;
  }
}
