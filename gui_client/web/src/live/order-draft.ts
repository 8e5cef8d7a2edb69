/** The orders that a commander has chosen and not yet sent. */

import { signal } from "@preact/signals";
import type { GivenOrder, Prompt } from "../generated/schemas";

export function order(verb: string, more: Partial<GivenOrder> = {}): GivenOrder {
  return { verb, target: null, cells: [], ticks: 1, ignores_alerts: false, to: null, ...more };
}

/** The draft of an answer. It outlasts a lost connection, and an answer that went astray. */
export class OrderDraft {
  /** The ticks until the commander is asked again, or 0 for the next alert. */
  readonly wait = signal(30);
  private readonly queued = signal({ prompt: -1, orders: [] as GivenOrder[] });

  ordersFor({ id }: Prompt): GivenOrder[] {
    const { prompt, orders } = this.queued.value;
    return prompt === id ? orders : [];
  }

  /** Adds an order, in place of any that it would override. */
  add(prompt: Prompt, added: GivenOrder): void {
    const stands = ({ verb, to }: GivenOrder) =>
      [verb, added.verb].includes("recruit") || (added.to !== null && added.to !== to);
    const orders = [...this.ordersFor(prompt).filter(stands), added];
    this.queued.value = { prompt: prompt.id, orders };
  }

  remove(prompt: Prompt, removed: GivenOrder): void {
    const orders = this.ordersFor(prompt).filter((each) => each !== removed);
    this.queued.value = { prompt: prompt.id, orders };
  }

  /** The queued orders, and then the wait. */
  answerTo(prompt: Prompt): GivenOrder[] {
    const wait = order("wait", { ticks: this.wait.value, ignores_alerts: true });
    return [...this.ordersFor(prompt), wait];
  }
}
