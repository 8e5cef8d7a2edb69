/** Small components that several pages use. */

import type { ComponentChildren } from "preact";
import type { FactionStyle } from "../faction-styles";
import { clamp } from "../numbers";

export function Emblem({ style }: { style: FactionStyle }) {
  return (
    <svg class="emblem" viewBox="-1.15 -1.15 2.3 2.3" aria-hidden="true">
      <polygon points={style.emblem.join(" ")} fill={style.colour} />
    </svg>
  );
}

/** A name, after its faction's emblem. */
export function NameTag({ style, name }: { style: FactionStyle; name: string }) {
  return (
    <span class="name-tag">
      <Emblem style={style} />
      <span>{name}</span>
    </span>
  );
}

/** A fraction as a CSS length, clamped to between 0% and 100%. */
export function cssPercent(fraction: number): string {
  return `${100 * clamp(fraction)}%`;
}

/** A horizontal bar that is filled to a fraction. */
export function Meter({ fraction, colour }: { fraction: number; colour: string }) {
  return (
    <span class="meter">
      <span style={{ width: cssPercent(fraction), background: colour }} />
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

interface SelectProps<T> {
  label: string;
  value: T;
  options: readonly (readonly [value: T, text: string])[];
  onChange: (value: T) => void;
}

/** A drop-down list whose values may be of any type. */
export function Select<T>({ label, value, options, onChange }: SelectProps<T>) {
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

interface ButtonGroupProps<T> {
  value: T;
  options: readonly T[];
  onChange: (value: T) => void;
}

/** A row of buttons, of which one is chosen. */
export function ButtonGroup<T extends string>({ value, options, onChange }: ButtonGroupProps<T>) {
  return (
    <div class="button-group">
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

/** A check box with a label. */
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
