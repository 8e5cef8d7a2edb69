/** A running tournament's battle, in the same player as a recorded one. */

import { useEffect, useMemo } from "preact/hooks";
import { BattleView } from "../battle/battle-view";
import { route, runPath } from "../route";
import { Masthead } from "../ui/frame";
import { EngineBar } from "./engine-bar";
import { Feed } from "./feed";
import { OrderBar } from "./order-bar";

export function LivePage({ run }: { run: string }) {
  const { query } = route.value;
  const feed = useMemo(() => new Feed(run, query), [run, query]);
  useEffect(() => () => feed.close(), [feed]);
  const [session, status] = [feed.shown.value, feed.status.value];
  const problem = problemOf(feed);
  const kind = status?.phase === "exhibition" ? "Exhibition battle" : "Battle";
  const trail = [
    { text: "Runs", href: "#/" },
    { text: status?.name ?? `Run ${run}`, href: `#${runPath(run)}` },
    ...(session ? [{ text: `${kind} ${session.origin.series}:${session.origin.number}` }] : []),
  ];
  return (
    <div class="live">
      <div>
        {problem && (
          <p class="outage" role="alert">
            {problem}
          </p>
        )}
        <Masthead trail={trail} />
        <EngineBar feed={feed} run={run} />
      </div>
      {session ? (
        <BattleView key={session} session={session}>
          {session.ownSide !== null && <OrderBar feed={feed} session={session} />}
        </BattleView>
      ) : (
        <p class="notice" role="status">
          {waitingFor(feed)}
        </p>
      )}
    </div>
  );
}

function problemOf({ line, link, status }: Feed): string | null {
  if (status.value?.phase === "over") return null;
  if (line.isLost.value) return "The connection to the viewer is lost. Trying again…";
  if (link.value?.broker_is_up === false)
    return "The viewer cannot reach the broker. Trying again…";
  if (line.isEngineSilent.value)
    return "No word from the engine: the run has ended, or is cut off.";
  return line.damage.value && `This battle cannot be shown: ${line.damage.value}.`;
}

function waitingFor({ line, link, status }: Feed): string {
  if (status.value?.phase === "over" || line.isEngineSilent.value) return "No battle is running.";
  if (link.value?.trusted === false) return "Waiting for a battle to end…";
  return "Waiting for a battle…";
}
