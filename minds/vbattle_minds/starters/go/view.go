// What a mind is shown.

package main

import (
	"sort"
	"strings"
)

// Bout is one side's part in one battle, as last heard.
type Bout struct {
	Start
	Setup    *Setup
	Map      *Map // Nil in a duel without one.
	Tick     int
	Fighters []*Fighter     // By ID, and nil for a warrior never seen.
	Options  map[string]any // From the tournament file, or from `vbattle evolve`. A number is a float64.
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
			action.Verb = verb
			legal = append(legal, action)
		}
	}
	sort.Slice(legal, func(i, j int) bool { return legal[i].Verb < legal[j].Verb })
	return legal
}

// Enemies are the living enemies in sight.
func (view View) Enemies() (enemies []*Fighter) {
	for _, other := range view.Fighters {
		if other != nil && other.Seen && other.Team != view.Team {
			enemies = append(enemies, other)
		}
	}
	return enemies
}

// Enemy is the nearest enemy in sight, or nil.
func (view View) Enemy() (nearest *Fighter) {
	for _, other := range view.Enemies() {
		if nearest == nil || view.Distance(other) < view.Distance(nearest) {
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

// Distance is the steps to another fighter over open ground. Without a map everyone is 1 away.
func (view View) Distance(other *Fighter) int {
	if view.Map == nil {
		return 1
	}
	q, r := view.Map.axial(view.Me().Cell)
	otherQ, otherR := view.Map.axial(other.Cell)
	return (abs(q-otherQ) + abs(r-otherR) + abs(q+r-otherQ-otherR)) / 2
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

func (hexMap *Map) axial(cell Cell) (q, r int) {
	column, row, shift := cell[0], cell[1], 0
	if strings.HasPrefix(hexMap.Stagger, "even") {
		shift = 1
	}
	if strings.HasSuffix(hexMap.Stagger, "r") {
		return column - (row+shift)>>1, row
	}
	return column, row - (column+shift)>>1
}

func abs(number int) int {
	if number < 0 {
		return -number
	}
	return number
}

func contains(words []string, wanted string) bool {
	for _, word := range words {
		if word == wanted {
			return true
		}
	}
	return false
}
