/** The page of a running tournament, which shows its battles in the usual battle view. */

import { useEffect, useMemo } from "preact/hooks";
import { BattleView } from "../battle/battle-view";
import { route, runPath } from "../route";
import { PageHeader } from "../ui/page";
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
  const breadcrumbs = [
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
        <PageHeader breadcrumbs={breadcrumbs} />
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

function problemOf({ socket, connection, status }: Feed): string | null {
  if (status.value?.phase === "over") return null;
  if (socket.isDisconnected.value) return "The connection to the viewer is lost. Trying again…";
  if (connection.value?.broker_is_up === false)
    return "The viewer cannot reach the broker. Trying again…";
  if (socket.isEngineSilent.value)
    return "The engine is not responding: the run has ended, or lost its connection.";
  return socket.readError.value && `This battle cannot be shown: ${socket.readError.value}.`;
}

function waitingFor({ socket, connection, status }: Feed): string {
  if (status.value?.phase === "over" || socket.isEngineSilent.value) return "No battle is running.";
  if (connection.value?.trusted === false) return "Waiting for a battle to end…";
  return "Waiting for a battle…";
}
