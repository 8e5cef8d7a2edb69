/** The controls to play, step, seek and set the speed. */

import { formatSpeed } from "../format";
import { speedsWith } from "../replay/player";
import { IconButton, Select } from "../ui/widgets";
import { SeekBar } from "./seek-bar";
import type { SessionProps } from "./session";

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
      <SeekBar session={session} />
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
