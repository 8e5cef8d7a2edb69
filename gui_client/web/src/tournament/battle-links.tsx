/** The links in a replay's header: to the run's other replays, and to save this one. */

import { useFetched } from "../api";
import type { BattlePage } from "../generated/schemas";
import type { Origin } from "../replay/document";
import { battleName, battlePath } from "../route";
import { listingPath } from "./battle-filter";

/** Links to the previous and the next battle that has a replay. */
export function Neighbours({ origin }: { origin: Origin }) {
  return (
    <>
      <Neighbour origin={origin} isEarlier />
      <Neighbour origin={origin} isEarlier={false} />
    </>
  );
}

function Neighbour({ origin, isEarlier }: { origin: Origin; isEarlier: boolean }) {
  const filter = { has_replay: true, latest_first: isEarlier };
  const path = listingPath(origin.run, filter, battleName(origin));
  const battle = useFetched<BattlePage>(path).data?.battles[0];
  if (!battle) return null;
  const word = isEarlier ? "Previous" : "Next";
  return (
    <a
      class={isEarlier ? "action wide-only" : "action"}
      href={`#${battlePath(origin.run, battle.series, battle.number)}`}
      title={`Battle ${battleName(battle)}`}
    >
      {word} battle
    </a>
  );
}

/** Links that save the battle at this path of the API. */
export function Downloads({ path, isFile }: { path: string; isFile: boolean }) {
  return (
    <>
      <a class="action wide-only" href={`api${path}.html`} download>
        Save as a page
      </a>
      {!isFile && (
        <a class="action wide-only" href={`api${path}.vbr`} download>
          Save the replay
        </a>
      )}
    </>
  );
}
