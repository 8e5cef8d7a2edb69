/** A commander's plans, and the execution matrix of the one that is in force. */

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
import { Following, Seek } from "./parts";

export function Plans({ session, commander }: SessionProps & { commander: number }) {
  const { player, recording } = session;
  const revision = player.revision.value;
  const plans = useMemo(() => plansOf(recording, commander), [recording, commander, revision]);
  const present = planAt(plans, player.tick.value);
  return (
    <section class="review plans" aria-label="Plans">
      <Following at={present?.made}>
        {plans.map((plan) => (
          <Seek key={plan.made} session={session} tick={plan.made} isCurrent={plan === present}>
            <b>{plan.phases.length > 0 ? `Plan ${plan.number}` : "Fall-back"}</b>{" "}
            <span class="faint">at tick {plan.made}</span>
            <small>{plan.cause}</small>
          </Seek>
        ))}
      </Following>
      {present?.phases.length ? (
        <Matrix session={session} plan={present} />
      ) : (
        <p class="faint">{present ? "It goes on without a plan." : "It has no plan yet."}</p>
      )}
    </section>
  );
}

function Matrix({ session, plan }: SessionProps & { plan: TimedPlan }) {
  const { player, recording } = session;
  const tick = player.tick.value;
  const present = phaseAt(plan, tick);
  const rank = (unit: Assignment["unit"]) => (typeof unit === "number" ? unit : 2 ** 31);
  const units = [...new Set(plan.phases.flatMap(({ tasks }) => tasks.map(({ unit }) => unit)))];
  const when = (phase: TimedPhase) =>
    phase === present ? "present" : phase.period && phase.period.started <= tick ? "" : "future";
  const isSettled = recording.latest.end !== null || recording.lastTick > plan.ended;
  const fate = ({ outcome, ended }: Assignment, phase: TimedPhase) => {
    const isAhead = outcome === null || (ended ?? tick) > tick;
    if (phase === present && isAhead && !player.moment.value.state.end)
      return ["open", "under way"];
    if (outcome) return [outcome, ended === null ? outcome : `${outcome} at ${ended}`];
    return ["faint", phase.period ? "unfinished" : ""];
  };
  return (
    <Following at={`${plan.made} ${present?.period?.name}`}>
      <table aria-label="Execution matrix">
        <thead>
          <tr>
            <th />
            {plan.phases.map((phase, place) => (
              <th key={place} scope="col" class={when(phase)}>
                <Seek
                  session={session}
                  tick={phase.period?.started ?? null}
                  isCurrent={phase === present}
                >
                  <b>{`${plan.number}.${place + 1} ${phase.name}`}</b>{" "}
                  <span class="faint">
                    {phase.period ? `at ${phase.period.started}` : isSettled && "never started"}
                  </span>
                  <small>{phase.signal}</small>
                </Seek>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {units
            .sort((one, other) => rank(one) - rank(other))
            .map((unit) => (
              <tr key={unit}>
                <th scope="row">{unitName(recording.setup, unit)}</th>
                {plan.phases.map((phase, place) => (
                  <td key={place} class={when(phase)}>
                    {phase.tasks
                      .filter((task) => task.unit === unit)
                      .map((task) => {
                        const [kind, words] = fate(task, phase);
                        return (
                          <p key={task}>
                            {task.place ? `${task.verb}: ${task.place}` : task.verb}{" "}
                            <span class={`fate ${kind}`}>{words}</span>
                          </p>
                        );
                      })}
                  </td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
    </Following>
  );
}
