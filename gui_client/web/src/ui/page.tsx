/** The header that every page has, and the page for loading or an error. */

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

interface Breadcrumb {
  text: string;
  href?: string;
}

interface HeaderProps {
  breadcrumbs: Breadcrumb[];
  /** Words to begin the title with, which show on a tab that is not in front. */
  mark?: string;
  children?: ComponentChildren;
}

/** The bar at the top of a page. It also sets the document's title from the breadcrumbs. */
export function PageHeader({ breadcrumbs, mark, children }: HeaderProps) {
  const places = breadcrumbs.map((crumb) => crumb.text).reverse();
  const title = [mark, ...places, "vBattle"].filter(Boolean).join(" · ");
  useEffect(() => {
    document.title = title;
  }, [title]);
  return (
    <header class="page-header">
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
        {breadcrumbs.map(({ text, href }) =>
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

/** A page that shows an error or, without one, that it is loading. */
export function NoticePage({ error }: { error?: string }) {
  return (
    <>
      <PageHeader breadcrumbs={[]} />
      <p class="notice" role={error ? "alert" : "status"}>
        {error ?? "Loading…"}
      </p>
    </>
  );
}
