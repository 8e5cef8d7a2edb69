/** What every page has around it. */

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

export interface Crumb {
  text: string;
  href?: string;
}

export function Masthead({ trail, children }: { trail: Crumb[]; children?: ComponentChildren }) {
  const title = [...trail.map((crumb) => crumb.text).reverse(), "vBattle"].join(" · ");
  useEffect(() => {
    document.title = title;
  }, [title]);
  return (
    <header class="masthead">
      <a class="brand" href="#/">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path
            fill-rule="evenodd"
            d="M12 1l9.5 5.5v11L12 23l-9.5-5.5v-11zM6.5 8l4.2 9.5h2.6L17.5 8h-3L12 14.3 9.5 8z"
          />
        </svg>
        vBattle
      </a>
      <nav>
        {trail.map(({ text, href }) =>
          href ? (
            <a key={text} href={href}>
              {text}
            </a>
          ) : (
            <span key={text}>{text}</span>
          ),
        )}
      </nav>
      {children}
    </header>
  );
}

/** A page that is still loading, or never will. */
export function Notice({ error }: { error?: string }) {
  return (
    <>
      <Masthead trail={[]} />
      <p class="notice" role={error ? "alert" : "status"}>
        {error ?? "Loading…"}
      </p>
    </>
  );
}
