// What a mind is shown.

package main

import "sort"

// Bout is one side's part in one battle, as last heard.
type Bout struct {
	Start
	Setup     *Setup
	Map       *Battlefield // Nil in a duel without one.
	Tick      int
	HeldSince *int           // The tick since which the side has held its objective's place.
	Fighters  []*Fighter     // By ID, and nil for a warrior never seen.
	Options   map[string]any // From the tournament file, or from `vbattle evolve`. A number is a float64.
}

func newBout(start Start, setup *Setup, hexMap *Map, options map[string]any) *Bout {
	bout := &Bout{Start: start, Setup: setup, Fighters: make([]*Fighter, len(setup.Seats)), Options: options}
	if hexMap != nil {
		bout.Map = &Battlefield{hexMap, map[Cell]ChangedCell{}}
	}
	return bout
}

func (bout *Bout) apply(update Update) {
	bout.Tick, bout.HeldSince = update.Tick, update.HeldSince
	for _, fighter := range update.Fighters {
		bout.Fighters[fighter.ID] = fighter
	}
	for _, change := range update.Terrain {
		bout.Map.changes[change.Cell] = change
	}
}

// View is the battle as one actor's faction knows it, and what that actor may do.
type View struct {
	*Bout
	Request
}

// Me is the warrior that must decide. A unit has none.
func (view View) Me() *Fighter {
	return view.Fighters[view.Actor]
}

// Warrior is a fighter's warrior file.
func (view View) Warrior(fighter *Fighter) Warrior {
	return view.Setup.Profiles[fighter.Profile]
}

// Actions are the warrior's own actions that are legal now, sorted so that battles repeat.
func (view View) Actions() (legal []Action) {
	for verb, action := range view.Warrior(view.Me()).Actions {
		if _, listed := view.Legal[verb]; listed {
			legal = append(legal, action)
		}
	}
	sort.Slice(legal, func(i, j int) bool { return legal[i].Verb < legal[j].Verb })
	return legal
}

// Targets are the fighters at which a verb may be aimed now.
func (view View) Targets(verb string) (fighters []*Fighter) {
	for _, target := range view.Legal[verb] {
		if id, isID := target.(float64); isID {
			fighters = append(fighters, view.Fighters[int(id)])
		}
	}
	return fighters
}

// TargetCells are the cells at which a verb may be aimed now.
func (view View) TargetCells(verb string) (cells []Cell) {
	for _, target := range view.Legal[verb] {
		if pair, isCell := target.([]any); isCell {
			cells = append(cells, Cell{int(pair[0].(float64)), int(pair[1].(float64))})
		}
	}
	return cells
}

// Enemies are the living enemies in sight.
func (view View) Enemies() []*Fighter {
	return view.fighters(func(other *Fighter) bool { return other.Seen && other.Team != view.Team })
}

// Allies are the other living warriors of the faction and its allies.
func (view View) Allies() []*Fighter {
	return view.fighters(func(other *Fighter) bool {
		return other.Seen && other.Team == view.Team && other.ID != view.Actor
	})
}

// Ghosts are enemies as they were when they went out of sight, at tick LostAt.
func (view View) Ghosts() []*Fighter {
	return view.fighters(func(other *Fighter) bool { return other.HP > 0 && !other.Seen })
}

func (view View) fighters(wanted func(*Fighter) bool) (found []*Fighter) {
	for _, other := range view.Fighters {
		if other != nil && wanted(other) {
			found = append(found, other)
		}
	}
	return found
}

// Enemy is the nearest enemy in sight, or nil.
func (view View) Enemy() (nearest *Fighter) {
	for _, other := range view.Enemies() {
		if nearest == nil || view.Distance(other.Cell) < view.Distance(nearest.Cell) {
			nearest = other
		}
	}
	return nearest
}

// Goal is a cell to make for: its commander's waypoint, its objective, or the enemy's start zone.
func (view View) Goal() *Cell {
	if view.Waypoint != nil || view.Map == nil {
		return view.Waypoint
	}
	place := view.Setup.Sides[view.Side].Objective.Place
	for _, side := range view.Setup.Sides {
		if place == "" && side.Team != view.Team {
			place = view.Setup.Units[side.Unit-len(view.Setup.Seats)].Zone
		}
	}
	if cells := view.Map.Places[place]; len(cells) > 0 {
		return &cells[view.Actor%len(cells)]
	}
	return nil
}

// Distance is the steps to a cell over open ground. Without a map everyone is 1 away.
func (view View) Distance(to Cell) int {
	if view.Map == nil {
		return 1
	}
	return view.Map.Distance(view.Me().Cell, to)
}

// Route is the cells of a cheapest route to a cell, ignoring warriors, or nil if there is none.
func (view View) Route(to Cell) []Cell {
	return view.Map.Route(view.Me().Cell, to, view.Warrior(view.Me()), view.Faction)
}

// InSight says whether a warrior in one cell would see the other.
func (view View) InSight(one, other Cell) bool {
	return view.Map.Distance(one, other) <= view.Setup.Sight && view.Map.HasClearLine(one, other)
}

// Holds says whether a fighter has all of these states.
func (fighter *Fighter) Holds(states ...string) bool {
	for _, state := range states {
		if !contains(fighter.States, state) {
			return false
		}
	}
	return true
}

func contains(words []string, wanted string) bool {
	for _, word := range words {
		if word == wanted {
			return true
		}
	}
	return false
}
