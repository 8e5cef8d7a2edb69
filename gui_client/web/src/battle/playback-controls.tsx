/** The controls to play, step, seek and set the speed. */

import { useMemo } from "preact/hooks";
import { formatSpeed } from "../format";
import { countLeading } from "../numbers";
import { speedsWith } from "../replay/player";
import { seesAllOf } from "../replay/viewpoint";
import { IconButton, Select } from "../ui/widgets";
import type { SessionProps } from "./session";

const SAMPLES = 300;

export function PlaybackControls({ session }: SessionProps) {
  const { player, showsKeys } = session;
  const isPlaying = player.playing.value;
  return (
    <div class="playback">
      <IconButton icon="previous" label="Previous event" onClick={() => player.stepEvent(-1)} />
      <IconButton
        icon={isPlaying ? "pause" : "play"}
        label={isPlaying ? "Pause" : "Play"}
        onClick={() => player.toggle()}
      />
      <IconButton icon="next" label="Next event" onClick={() => player.stepEvent(1)} />
      <span class="clock">
        <span class="faint">tick</span> <b>{player.tick}</b>{" "}
        <span class="faint">of {player.lastTick}</span>
      </span>
      <div class="seek">
        <HpChart session={session} />
        <Slider session={session} />
      </div>
      <Select
        label="Speed"
        value={player.speed.value}
        options={speedsWith(player.speed.value).map((speed) => [speed, formatSpeed(speed)])}
        onChange={(speed) => {
          player.speed.value = speed;
        }}
      />
      <button
        type="button"
        class="keys-button"
        aria-pressed={showsKeys.value}
        onClick={() => session.toggleKeyList()}
      >
        Keys
      </button>
    </div>
  );
}

function Slider({ session: { player, recording } }: SessionProps) {
  return (
    <input
      type="range"
      aria-label="Time"
      min={recording.firstTick}
      max={player.endTime}
      step="any"
      value={player.time.value}
      onInput={(event) => player.seek(event.currentTarget.valueAsNumber)}
    />
  );
}

/** Each side's total HP through the battle, drawn behind the slider. */
function HpChart({ session: { player, recording, styleOf } }: SessionProps) {
  const { endTime } = player;
  const samples = useMemo(() => {
    const { hpHistory, firstTick } = recording;
    return Array.from({ length: SAMPLES + 1 }, (_, sample) => {
      const tick = firstTick + ((endTime - firstTick) * sample) / SAMPLES;
      return hpHistory[countLeading(hpHistory, (point) => point.tick <= tick) - 1]?.hp ?? [];
    });
  }, [recording, endTime]);
  const maxHp = Math.max(1, ...samples.flat());
  const [{ setup }, viewpoint] = [recording, player.viewpoint.value];
  const known = [...setup.sides.keys()].filter((side) => seesAllOf(setup, viewpoint, side));
  return (
    <svg viewBox={`0 -0.1 ${SAMPLES} 1.1`} preserveAspectRatio="none" aria-hidden="true">
      {known.map((side) => {
        const points = samples.map((hp, x) => `${x},${1 - (hp[side] ?? 0) / maxHp}`).join(" ");
        const { colour } = styleOf(side);
        return (
          <polygon
            key={side}
            points={`-9,2 ${points} ${SAMPLES + 9},2`}
            fill={colour}
            stroke={colour}
          />
        );
      })}
    </svg>
  );
}
