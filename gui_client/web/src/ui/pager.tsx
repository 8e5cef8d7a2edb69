/** The buttons under a list that is paged by key. */

interface PagerProps<Key> {
  /** The key of the last row of each earlier page. */
  earlier: Key[];
  setEarlier: (keys: Key[]) => void;
  /** The keys of this page's rows. */
  shown: Key[];
  hasMore: boolean;
  labels: [back: string, forward: string];
}

export function Pager<Key>({ earlier, setEarlier, shown, hasMore, labels }: PagerProps<Key>) {
  return (
    <footer>
      <button
        type="button"
        disabled={earlier.length === 0}
        onClick={() => setEarlier(earlier.slice(0, -1))}
      >
        {labels[0]}
      </button>
      <button
        type="button"
        disabled={!hasMore}
        onClick={() => setEarlier([...earlier, ...shown.slice(-1)])}
      >
        {labels[1]}
      </button>
    </footer>
  );
}
