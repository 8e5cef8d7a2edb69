/** The list of a commander's plans, and the execution matrix of the one in force. */

import { useMemo } from "preact/hooks";
import type { SessionProps } from "../battle/session";
import type { Assignment } from "../generated/schemas";
import {
  phaseAt,
  planAt,
  plansOf,
  type TimedPhase,
  type TimedPlan,
  unitName,
} from "../replay/review";
import { AutoScroll, SeekButton } from "./table-widgets";

export function Plans({ session, commander }: SessionProps & { commander: number }) {
  const { player, recording } = session;
  const revision = player.revision.value;
  const plans = useMemo(() => plansOf(recording, commander), [recording, commander, revision]);
  const current = planAt(plans, player.tick.value);
  return (
    <section class="review plans" aria-label="Plans">
      <AutoScroll at={current?.made}>
        {plans.map((plan) => (
          <SeekButton
            key={plan.made}
            session={session}
            tick={plan.made}
            isCurrent={plan === current}
          >
            <b>{plan.phases.length > 0 ? `Plan ${plan.number}` : "Fall-back"}</b>{" "}
            <span class="faint">at tick {plan.made}</span>
            <small>{plan.cause}</small>
          </SeekButton>
        ))}
      </AutoScroll>
      {current?.phases.length ? (
        <ExecutionMatrix session={session} plan={current} />
      ) : (
        <p class="faint">{current ? "It goes on without a plan." : "It has no plan yet."}</p>
      )}
    </section>
  );
}

function ExecutionMatrix({ session, plan }: SessionProps & { plan: TimedPlan }) {
  const { player, recording } = session;
  const tick = player.tick.value;
  const current = phaseAt(plan, tick);
  const sortKey = (unit: Assignment["unit"]) => (typeof unit === "number" ? unit : 2 ** 31);
  const units = [...new Set(plan.phases.flatMap(({ tasks }) => tasks.map(({ unit }) => unit)))];
  const timeClass = (phase: TimedPhase) =>
    phase === current ? "current" : phase.period && phase.period.started <= tick ? "" : "future";
  const isSettled = recording.latest.end !== null || recording.lastTick > plan.ended;
  const statusOf = ({ outcome, ended }: Assignment, phase: TimedPhase) => {
    const isAhead = outcome === null || (ended ?? tick) > tick;
    if (phase === current && isAhead && !player.moment.value.state.end)
      return ["open", "under way"];
    if (outcome) return [outcome, ended === null ? outcome : `${outcome} at ${ended}`];
    return ["faint", phase.period ? "unfinished" : ""];
  };
  return (
    <AutoScroll at={`${plan.made} ${current?.period?.name}`}>
      <table aria-label="Execution matrix">
        <thead>
          <tr>
            <th />
            {plan.phases.map((phase, index) => (
              <th key={index} scope="col" class={timeClass(phase)}>
                <SeekButton
                  session={session}
                  tick={phase.period?.started ?? null}
                  isCurrent={phase === current}
                >
                  <b>{`${plan.number}.${index + 1} ${phase.name}`}</b>{" "}
                  <span class="faint">
                    {phase.period ? `at ${phase.period.started}` : isSettled && "never started"}
                  </span>
                  <small>{phase.signal}</small>
                </SeekButton>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {units
            .sort((one, other) => sortKey(one) - sortKey(other))
            .map((unit) => (
              <tr key={unit}>
                <th scope="row">{unitName(recording.setup, unit)}</th>
                {plan.phases.map((phase, index) => (
                  <td key={index} class={timeClass(phase)}>
                    {phase.tasks
                      .filter((task) => task.unit === unit)
                      .map((task) => {
                        const [kind, text] = statusOf(task, phase);
                        return (
                          <p key={task}>
                            {task.place ? `${task.verb}: ${task.place}` : task.verb}{" "}
                            <span class={`outcome ${kind}`}>{text}</span>
                          </p>
                        );
                      })}
                  </td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
    </AutoScroll>
  );
}
