/** The keyboard. One table both drives the page and is listed in it. */

import { useEffect } from "preact/hooks";
import { CAMERA_MODES } from "../scene/camera";
import { IconButton } from "../ui/widgets";
import type { Session, SessionProps } from "./session";

interface Binding {
  /** As `KeyboardEvent.key` has them. Of two, the first goes back and the second forward. */
  keys: string[];
  shown: string;
  does: string;
  act: (session: Session, direction: 1 | -1) => void;
}

function after<T>(items: readonly T[], current: T): T {
  return items[(items.indexOf(current) + 1) % items.length] ?? current;
}

const BINDINGS: Binding[] = [
  { keys: [" "], shown: "Space", does: "Play or pause", act: ({ player }) => player.toggle() },
  {
    keys: ["ArrowLeft", "ArrowRight"],
    shown: "← →",
    does: "Step by an event of the log",
    act: ({ player }, direction) => player.stepEvent(direction),
  },
  {
    keys: [",", "."],
    shown: ", .",
    does: "Step by a tick",
    act: ({ player }, direction) => player.stepTicks(direction),
  },
  {
    keys: ["[", "]"],
    shown: "[ ]",
    does: "Step by a decision of the selected warrior",
    act: ({ player }, direction) => player.stepDecision(direction),
  },
  {
    keys: ["Home", "End"],
    shown: "Home End",
    does: "Go to the start or the end",
    act: ({ player }, direction) => player.stepTicks(direction * Infinity),
  },
  {
    keys: ["-", "+", "="],
    shown: "− +",
    does: "Play slower or faster",
    act: ({ player }, direction) => player.changeSpeed(direction),
  },
  {
    keys: ["p", "n"],
    shown: "P N",
    does: "Select the previous or next warrior",
    act: ({ player }, direction) => player.selectNext(direction),
  },
  { keys: ["Escape"], shown: "Esc", does: "Select nobody", act: (session) => session.select(null) },
  {
    keys: ["v"],
    shown: "V",
    does: "Change the point of view",
    act: (session) => {
      const viewpoints = [null, ...session.recording.setup.sides.keys()];
      session.seeAs(after(viewpoints, session.player.viewpoint.value));
    },
  },
  {
    keys: ["c"],
    shown: "C",
    does: "Change the camera",
    act: (session) => session.setCamera(after(CAMERA_MODES, session.camera.value)),
  },
  {
    keys: ["?"],
    shown: "?",
    does: "Show or hide this list",
    act: ({ showsKeys }) => {
      showsKeys.value = !showsKeys.value;
    },
  },
];

/** Whether the focused control needs this key for itself. */
function isTaken({ key, target }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("select, textarea, input:not([type=range], [type=checkbox])")) return true;
  return key === " " && target.matches("button, input[type=checkbox]");
}

export function useKeys(session: Session): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const binding = BINDINGS.find(({ keys }) => keys.includes(event.key));
      if (!binding || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
      event.preventDefault();
      binding.act(session, binding.keys[0] === event.key ? -1 : 1);
    };
    // A control that was clicked gives the keys back, but one that was reached with Tab keeps them.
    const onClick = ({ detail, target }: MouseEvent) => {
      if (detail > 0 && target instanceof Element)
        target.closest<HTMLElement>("button, input")?.blur();
    };
    const onChange = ({ target }: Event) => {
      if (target instanceof HTMLSelectElement && target.matches(":hover")) target.blur();
    };
    const listening = new AbortController();
    addEventListener("keydown", onKey, listening);
    addEventListener("click", onClick, listening);
    addEventListener("change", onChange, listening);
    return () => listening.abort();
  }, [session]);
}

export function KeyList({ session: { showsKeys } }: SessionProps) {
  if (!showsKeys.value) return null;
  const close = () => {
    showsKeys.value = false;
  };
  return (
    <aside class="keys" aria-label="Keys">
      <IconButton icon="close" label="Close" onClick={close} />
      <dl>
        {BINDINGS.map(({ shown, does }) => (
          <div key={shown}>
            <dt>
              {shown.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <p class="faint">Drag to orbit, right-drag to pan, scroll to zoom.</p>
    </aside>
  );
}
