/** Whether an entrant's mind is connected, whom it plays next, when, and why not sooner. */

import type { Forecast, OwnPage } from "../generated/schemas";
import { formatDuration, formatTime, type Site, secondsBetween } from "./site";

export const LADDER_TROUBLES = {
  stopped: "The ladder is not running",
  "broker is down": "The contest’s broker is down",
};

export function Connection({ page, site }: { page: OwnPage; site: Site }) {
  const { status, person } = page.entrant;
  const forecast = status?.forecast;
  return (
    <section class="card connection" aria-label="Connection">
      <h3>Your mind</h3>
      {page.ladder !== "running" ? (
        <>
          <h2 class="light">{LADDER_TROUBLES[page.ladder]}</h2>
          <p>Nobody plays until it is back. A mind that is left running will reconnect.</p>
        </>
      ) : forecast ? (
        <>
          <h2 class="light on">Connected{status.is_new_version && ", with a new version"}</h2>
          <p>{describe(forecast, page, site.nameOf(forecast.opponent ?? ""))}</p>
        </>
      ) : (
        <>
          <h2 class="light">{status ? "Not connected" : "Never connected"}</h2>
          <p>
            {status?.last_seen && `Last seen ${formatTime(status.last_seen)}. `}
            Start your mind with your connection file, and leave it running.{" "}
            <a href="#/rules">How to start</a>
          </p>
          <pre class="commands">vbattle mind mind.py --connection {person.login}.env</pre>
        </>
      )}
    </section>
  );
}

function describe({ wait, at }: Forecast, page: OwnPage, opponent: string): string {
  const when = at
    ? `in ${formatDuration(secondsBetween(page.now, at))}`
    : "as soon as they are free";
  const next = `Next: ${opponent}, ${when}.`;
  return {
    playing: `Playing ${opponent} now.`,
    alone: "Nobody else who can play you is connected. You play as soon as somebody is.",
    "opponent is busy": `${next} They are in another pairing, or have just left one.`,
    owed: `${next} You left a pairing with them, so you meet nobody else first.`,
    resting:
      `${next} You have met everyone who is free to play, and a pair rests for ` +
      `${formatDuration(page.rest_seconds)}. A new version plays sooner.`,
    "held back":
      `${next} Your mind missed a turn, and the wait doubles each time that it does. ` +
      "A new version waits less.",
  }[wait];
}
