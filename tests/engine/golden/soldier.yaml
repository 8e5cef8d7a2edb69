# Every warrior of the golden battles is one of these, with whatever its scenario changes.
name: soldier
hp: 20
ep: 10
rest: {ap: 5, recover: 4}
move: {ap: 3, ep: 1}
cost: 10
actions:
  jab:    {kind: offensive, ap: 2, ep: 1, hit: 1, damage: {hp: 5, ep: 1}}
  swing:  {kind: offensive, ap: 4, ep: 6, hit: 0.6, damage: {hp: 8}}
  bash:   {kind: offensive, ap: 3, ep: 1, hit: 1, damage: {hp: 1, stun: 6}}
  tap:    {kind: offensive, ap: 1, hit: 1, damage: {stun: 2}}
  sap:    {kind: offensive, ap: 1, hit: 1, damage: {ep: 12}}
  slay:   {kind: offensive, ap: 4, hit: 1, damage: {hp: 20}}
  shoot:  {kind: offensive, ap: 4, ep: 1, hit: 1, damage: {hp: 4}, range: [2, 5]}
  bolt:   {kind: offensive, ap: 2, hit: 0, damage: {hp: 9}, requires: loaded, consumes: loaded}
  guard:  {kind: defensive, ap: 4, ep: 2, block: 1, reduce: 0.9}
  brace:  {kind: defensive, ap: 4, ep: 2, block: 1, reduce: 0.75, reduces_stun: true}
  parry:  {kind: defensive, ap: 8, ep: 1, block: 0.5, reduce: 1}
  load:   {kind: misc, ap: 2, ep: 1, grants: loaded}
  heal:   {kind: misc, ap: 4, ep: 1, heal: 8, target: ally}
  rally:  {kind: misc, ap: 1, target: ally, modifier: {ticks: 5, hit: 1.5, block: 2, damage: 1.5, ap: 0.5}}
  open:   {kind: misc, ap: 2, opens: true}
  breach: {kind: misc, ap: 6, ep: 2, breaches: true}
  smoke:  {kind: misc, ap: 2, range: [0, 3], smoke: {ticks: 6, radius: 0}}
