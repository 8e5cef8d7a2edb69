// Reads a compact turn's `rows`, which are four times as quick to parse as its `bouts` would be.

/** Returns the bouts. Equal parts, such as two requests' `legal`, may be one shared object. */
export function expand(rows) {
  const earlier = [];
  let at = 0;

  function withOptional(required) {
    const fields = rows[at++];
    if (fields === null) return required;
    if (typeof fields === "number") return Object.assign(required, earlier[fields]);
    earlier.push(fields);
    return Object.assign(required, fields);
  }

  function list(read) {
    const items = new Array(rows[at++]);
    for (let index = 0; index < items.length; index++) items[index] = withOptional(read());
    return items;
  }

  const request = () => ({ actor: rows[at++], reward: rows[at++] });
  const fighter = () => ({
    id: rows[at++],
    team: rows[at++],
    profile: rows[at++],
    hp: rows[at++],
    ep: rows[at++],
    seen: rows[at++],
    doing: rows[at++],
    since: rows[at++],
    due: rows[at++],
  });

  const bouts = [];
  while (at < rows.length) {
    const bout = { id: rows[at++], tick: rows[at++], fighters: list(fighter), requests: list(request) };
    bouts.push(withOptional(bout));
  }
  return bouts;
}
