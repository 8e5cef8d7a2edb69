/** All that the parts of a battle's page share. */

import { computed, signal } from "@preact/signals";
import { armsFor } from "../heraldry";
import type { Origin, Replay } from "../replay/document";
import type { Viewpoint } from "../replay/event";
import { Narrator } from "../replay/narrator";
import { Player } from "../replay/player";
import type { Recording } from "../replay/recording";
import type { CameraMode } from "../scene/camera";
import type { Offered } from "../scene/frame";
import type { Pick } from "../scene/scene";

/** What a person may click as a target, and what takes the click. */
export interface Offer extends Offered {
  take: (pick: Pick) => void;
}

export class Session {
  readonly origin: Origin;
  readonly recording: Recording;
  readonly player: Player;
  readonly heraldry;
  readonly narrator = computed(() => new Narrator(this.recording, this.player.viewpoint.value));
  readonly camera = signal<CameraMode>("orbit");
  readonly showsKeys = signal(false);
  readonly offer = signal<Offer | null>(null);

  /** With `ownSide`, the recording holds only what that side knows, so there is no other view. */
  constructor(
    { origin, recording }: Replay,
    readonly ownSide: number | null = null,
  ) {
    this.origin = origin;
    this.recording = recording;
    this.player = new Player(recording);
    this.heraldry = armsFor(recording.setup.sides.map((side) => side.faction));
    this.seeAs(null);
  }

  seeAs(viewpoint: Viewpoint): void {
    this.player.viewpoint.value = this.ownSide ?? viewpoint;
  }

  setCamera(mode: CameraMode): void {
    if (mode === "follow" && this.player.selected.value === null) this.player.selectNext(1);
    this.camera.value = mode;
  }

  select(seat: number | null): void {
    this.player.selected.value = seat;
  }
}

export interface SessionProps {
  session: Session;
}
