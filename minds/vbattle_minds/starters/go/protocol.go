// The parts of vBattle's messages that this mind uses. To use more, add the fields that you find
// in schemas/from-engine.schema.json.

package main

// Message is a call, a turn or a goodbye.
type Message struct {
	Type, Instance, Run, Problem string
	Turn                         int
	Errors                       []struct {
		Kind, Message string
		Turn          int
	}
	Series *struct{ Roles []Role }
	Map    *Map
	Setups []*Setup
	Bouts  []Update
}

// Role is one place in the tournament file that names this mind.
type Role struct {
	Faction, Path string
	Options       map[string]any
}

// Update is what has changed in one bout, and who must decide.
type Update struct {
	ID, Tick int
	Start    *Start
	Fighters []*Fighter
	Requests []Request
	End      *struct{ Result, Reason string }
}

// Start says which side of a battle the mind plays.
type Start struct {
	Battle, Setup, Side, Team int
	Faction                   string
	Seeds                     map[string]int64
}

// Request asks a warrior, or a unit's commander, to decide.
type Request struct {
	Actor    int
	Reward   float64
	Legal    map[string][]any // Each legal verb, with its targets.
	Waypoint *Cell
	Unit     bool
	Alerts   []string
}

// Order is a verb, and perhaps a target: a fighter's ID, a Cell, or a name to recruit.
type Order struct {
	Verb   string `json:"verb"`
	Target any    `json:"target,omitempty"`
	Ticks  int    `json:"ticks,omitempty"` // The length of a wait.
	Cells  []Cell `json:"cells,omitempty"` // A commander's route.
	To     *int   `json:"to,omitempty"`    // Whom a commander's order is for.
}

// Cell is a column and a row.
type Cell [2]int

// Fighter is a warrior in a battle. It completes what it is Doing at tick Due.
type Fighter struct {
	ID, Team, Profile, HP, EP, Since, Due int
	Seen                                  bool
	Doing                                 string
	Target                                *int
	Cell                                  Cell
	States                                []string
}

// Warrior is a warrior file.
type Warrior struct {
	Name    string
	HP, EP  int
	Actions map[string]Action
}

// Action is "offensive", "defensive" or "misc". What does not apply to its Kind is zero.
type Action struct {
	Verb               string `json:"-"`
	Kind               string
	AP, EP, Heal       int
	Hit, Block, Reduce float64
	Damage             struct{ HP, EP, Stun int }
	Range              [2]int
	Grants             []string
}

// Setup is the armies of a battle.
type Setup struct {
	ID       int
	Profiles []Warrior
	Seats    []struct{ Name string }
	Units    []struct{ Name, Zone string }
	Sides    []struct {
		Team, Unit int
		Objective  struct{ Kind, Place string }
	}
}

// Map is the battlefield.
type Map struct {
	Stagger string
	Places  map[string][]Cell
}
