/** The engine's speed, pause and step. The player's own controls move only the picture. */

import type { Status } from "../generated/schemas";
import { speedsWith } from "../replay/player";
import { livePath, runPath } from "../route";
import { Choice } from "../ui/widgets";
import { speedName } from "../words";
import type { Feed } from "./feed";

export function paceName({ phase, paused, speed }: Status): string {
  if (phase === "over") return "finished";
  if (paused) return "paused";
  return speed === null ? "full speed" : speedName(speed);
}

export function EngineBar({ feed, run }: { feed: Feed; run: string }) {
  const status = feed.status.value;
  const isGone = status?.phase === "over" || feed.line.isEngineSilent.value;
  const isLive = status !== null && !isGone;
  return (
    <div class="engine-bar">
      <span class={`status ${isLive && !status.paused ? "running" : ""}`}>
        {isLive ? `live · ${paceName(status)}` : status ? "ended" : "not live"}
      </span>
      {isLive && feed.link.value?.trusted && <Controls feed={feed} status={status} />}
      {isLive && feed.link.value?.trusted === false && (
        <span class="faint">
          Each battle shows here once it is over. To watch it being fought, or to set the pace, open
          the link with a token that the viewer printed.
        </span>
      )}
      {isLive && !feed.isFollowing.value && (
        <button type="button" class="primary" onClick={() => feed.goLive()}>
          Back to live
        </button>
      )}
      <span class="links">
        <OtherSides feed={feed} run={run} />
        <a href={`#${runPath(run)}`}>Standings and replays</a>
      </span>
    </div>
  );
}

function Controls({ feed, status }: { feed: Feed; status: Status }) {
  const { speed, paused, controllers } = status;
  return (
    <>
      <button type="button" class="pausing" onClick={() => feed.setPace(speed, !paused)}>
        {paused ? "Resume engine" : "Pause engine"}
      </button>
      <button type="button" title="Play on to the next decision" onClick={() => feed.step()}>
        Step
      </button>
      <Choice<number | null>
        label="Engine speed"
        value={speed}
        options={[
          ...speedsWith(speed ?? 1).map((each) => [each, speedName(each)] as const),
          [null, "Full speed"],
        ]}
        onChange={(chosen) => feed.setPace(chosen, paused)}
      />
      {controllers > 1 && <span class="faint">{controllers} viewers share these controls</span>}
    </>
  );
}

/** Where people play on several sides, each needs a page. */
function OtherSides({ feed, run }: { feed: Feed; run: string }) {
  const session = feed.shown.value;
  if (!session || session.ownSide === null) return null;
  const others = feed.humans.value.filter((side) => side !== session.ownSide);
  return (
    <>
      {others.map((side) => (
        <a key={side} href={`#${livePath(run)}?side=${side}`} target="_blank" rel="noreferrer">
          Play as {session.narrator.value.faction(side)}
        </a>
      ))}
    </>
  );
}
