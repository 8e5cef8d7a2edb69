/** The controls of the engine: speed, pause and step. They affect all of a run's viewers. */

import { formatSpeed } from "../format";
import type { Status } from "../generated/schemas";
import { speedsWith } from "../replay/player";
import { livePath, runPath } from "../route";
import { Select } from "../ui/widgets";
import type { Feed } from "./feed";

/** Such as "paused" or "8 ticks/s". */
export function paceName({ phase, paused, speed }: Status): string {
  if (phase === "over") return "finished";
  if (paused) return "paused";
  return speed === null ? "full speed" : formatSpeed(speed);
}

export function EngineBar({ feed, run }: { feed: Feed; run: string }) {
  const status = feed.status.value;
  const isGone = status?.phase === "over" || feed.socket.isEngineSilent.value;
  const isLive = status !== null && !isGone;
  return (
    <div class="engine-bar">
      <span class={`status ${isLive && !status.paused ? "running" : ""}`}>
        {isLive ? `live · ${paceName(status)}` : status ? "ended" : "not live"}
      </span>
      {isLive && feed.connection.value?.trusted && <Controls feed={feed} status={status} />}
      {isLive && feed.connection.value?.trusted === false && (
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
      <button type="button" class="pause-button" onClick={() => feed.setPace(speed, !paused)}>
        {paused ? "Resume engine" : "Pause engine"}
      </button>
      <button type="button" title="Play on to the next decision" onClick={() => feed.step()}>
        Step
      </button>
      <Select<number | null>
        label="Engine speed"
        value={speed}
        options={[
          ...speedsWith(speed ?? 1).map((each) => [each, formatSpeed(each)] as const),
          [null, "Full speed"],
        ]}
        onChange={(chosen) => feed.setPace(chosen, paused)}
      />
      {controllers > 1 && <span class="faint">{controllers} viewers share these controls</span>}
    </>
  );
}

/** Links to a page for each other side that a person plays. */
function OtherSides({ feed, run }: { feed: Feed; run: string }) {
  const session = feed.shown.value;
  if (!session || session.ownSide === null) return null;
  const others = feed.humans.value.filter((side) => side !== session.ownSide);
  return (
    <>
      {others.map((side) => (
        <a key={side} href={`#${livePath(run)}?side=${side}`} target="_blank" rel="noreferrer">
          Play as {session.formatter.value.faction(side)}
        </a>
      ))}
    </>
  );
}
