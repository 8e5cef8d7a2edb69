/** Small parts that several pages use. */

import type { ComponentChildren } from "preact";
import type { Arms } from "../heraldry";
import { clamp } from "../numbers";

export function Emblem({ arms }: { arms: Arms }) {
  return (
    <svg class="emblem" viewBox="-1.15 -1.15 2.3 2.3" aria-hidden="true">
      <polygon points={arms.emblem.join(" ")} fill={arms.colour} />
    </svg>
  );
}

export function Named({ arms, name }: { arms: Arms; name: string }) {
  return (
    <span class="named">
      <Emblem arms={arms} />
      <span>{name}</span>
    </span>
  );
}

export function share(fraction: number): string {
  return `${100 * clamp(fraction)}%`;
}

export function Meter({ fraction, colour }: { fraction: number; colour: string }) {
  return (
    <span class="meter">
      <span style={{ width: share(fraction), background: colour }} />
    </span>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: readonly (readonly [value: T, text: string])[];
  onChange: (value: T) => void;
}

export function Choice<T>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <select
      aria-label={label}
      title={label}
      value={options.findIndex(([option]) => option === value)}
      onChange={({ currentTarget }) => {
        const chosen = options[currentTarget.selectedIndex];
        if (chosen) onChange(chosen[0]);
      }}
    >
      {options.map(([, text], index) => (
        <option key={index} value={index}>
          {text}
        </option>
      ))}
    </select>
  );
}

interface SegmentsProps<T> {
  value: T;
  options: readonly T[];
  onChange: (value: T) => void;
}

/** A choice with all its options on show. */
export function Segments<T extends string>({ value, options, onChange }: SegmentsProps<T>) {
  return (
    <div class="segments">
      {options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {option}
        </button>
      ))}
    </div>
  );
}

interface ToggleProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Toggle({ label, checked, onChange }: ToggleProps) {
  return (
    <label class="toggle">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

const ICONS = {
  play: "M8 5v14l12-7z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  previous: "M6 6h2v12H6zm12 0v12l-9-6z",
  next: "M16 6h2v12h-2zM6 6v12l9-6z",
  plus: "M11 5h2v6h6v2h-6v6h-2v-6H5v-2h6z",
  minus: "M5 11h14v2H5z",
  close: "M7 5.6l5 5 5-5L18.4 7l-5 5 5 5-1.4 1.4-5-5-5 5L5.6 17l5-5-5-5z",
};

interface IconButtonProps {
  icon: keyof typeof ICONS;
  label: string;
  onClick: () => void;
}

export function IconButton({ icon, label, onClick }: IconButtonProps) {
  return (
    <button type="button" class={`icon ${icon}`} aria-label={label} title={label} onClick={onClick}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
}
