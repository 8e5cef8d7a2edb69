/** Play, step, seek and speed. Behind the slider is each side's HP through the battle. */

import { useMemo } from "preact/hooks";
import { countLeading } from "../numbers";
import { speedsWith } from "../replay/player";
import { isPrivy } from "../replay/viewpoint";
import { Choice, IconButton } from "../ui/widgets";
import { speedName } from "../words";
import type { SessionProps } from "./session";

const SAMPLES = 300;

export function Transport({ session }: SessionProps) {
  const { player, showsKeys } = session;
  const isPlaying = player.playing.value;
  return (
    <div class="transport">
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
        <StrengthChart session={session} />
        <Slider session={session} />
      </div>
      <Choice
        label="Speed"
        value={player.speed.value}
        options={speedsWith(player.speed.value).map((speed) => [speed, speedName(speed)])}
        onChange={(speed) => {
          player.speed.value = speed;
        }}
      />
      <button
        type="button"
        class="keys-button"
        aria-pressed={showsKeys.value}
        onClick={() => {
          showsKeys.value = !showsKeys.value;
        }}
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

function StrengthChart({ session: { player, recording, heraldry } }: SessionProps) {
  const { endTime } = player;
  const samples = useMemo(() => {
    const { strength, firstTick } = recording;
    return Array.from({ length: SAMPLES + 1 }, (_, sample) => {
      const tick = firstTick + ((endTime - firstTick) * sample) / SAMPLES;
      return strength[countLeading(strength, (point) => point.tick <= tick) - 1]?.hp ?? [];
    });
  }, [recording, endTime]);
  const most = Math.max(1, ...samples.flat());
  const { sides, fog } = recording.setup;
  const known = [...sides.keys()].filter((side) => !fog || isPrivy(player.viewpoint.value, side));
  return (
    <svg viewBox={`0 -0.1 ${SAMPLES} 1.1`} preserveAspectRatio="none" aria-hidden="true">
      {known.map((side) => {
        const points = samples.map((hp, x) => `${x},${1 - (hp[side] ?? 0) / most}`).join(" ");
        const { colour } = heraldry(side);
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
