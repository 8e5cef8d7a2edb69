/** The root component, which chooses the page from the address. */

import { useErrorBoundary, useMemo } from "preact/hooks";
import { outage, useFetched } from "./api";
import { ReplayPage } from "./battle/replay-page";
import { ContestSite } from "./contest/contest-site";
import { LivePage } from "./live/live-page";
import { AnyLiveRun, RunningNow, WatchLive } from "./live/running-list";
import { openReplay } from "./replay/document";
import { route } from "./route";
import { Downloads, Neighbours } from "./tournament/battle-links";
import { RunList } from "./tournament/run-list";
import { RunView } from "./tournament/run-view";
import { NoticePage } from "./ui/page";

/**
 * `home` is what the server offers: "runs", "live" (with runs), "contest" or "replay".
 *
 * It is undefined in an exported page, which has no server.
 */
export function App({ home }: { home?: string }) {
  return (
    <>
      {outage.value && (
        <p class="outage" role="alert">
          {outage.value} Trying again…
        </p>
      )}
      <Page key={route.value.path} home={home} path={route.value.path} />
    </>
  );
}

function Page({ home, path }: { home?: string; path: string }) {
  const [failure] = useErrorBoundary();
  if (failure) return <NoticePage error={failure.message} />;
  if (!home) return <ExportedReplay />;
  if (home === "replay") return <ServedReplay path="/replay" />;
  const [, run, battle] = /^\/runs\/([\w%-]+)(\/battles\/\d+\/\d+)?$/.exec(path) ?? [];
  if (battle) return <ServedReplay path={path} hasRun />;
  if (home === "contest") return <ContestSite path={path} />;
  const isLive = home === "live";
  const [livePage, liveRun] = /^\/live(?:\/([\w%-]+))?$/.exec(path) ?? [];
  if (isLive && livePage) return liveRun ? <LivePage run={liveRun} /> : <AnyLiveRun />;
  const shown = run ?? liveRun;
  if (shown) return <RunView run={shown}>{isLive && <WatchLive run={shown} />}</RunView>;
  return <RunList>{isLive && <RunningNow />}</RunList>;
}

function ExportedReplay() {
  const replay = useMemo(
    () => openReplay(document.getElementById("replay")?.textContent ?? ""),
    [],
  );
  return <ReplayPage replay={replay} />;
}

function ServedReplay({ path, hasRun = false }: { path: string; hasRun?: boolean }) {
  const { data: replay, error } = useFetched(path, { parse: openReplay });
  if (!replay) return <NoticePage error={error} />;
  return (
    <ReplayPage replay={replay} hasRun={hasRun}>
      {hasRun && <Neighbours origin={replay.origin} />}
      <Downloads path={path} isFile={!hasRun} />
    </ReplayPage>
  );
}
