// The map's geometry: neighbours, distance, sight and routes, by the engine's own rules.

package main

import (
	"fmt"
	"math"
	"strings"
)

const hazardDetour = 10 // A route counts a step into a hazard as this many.

var axialSteps = [6][2]int{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}

// Battlefield is the map as it now stands, as far as one side knows. Asking about the terrain,
// sight or route of a cell that it lacks is a panic.
type Battlefield struct {
	*Map
	changes map[Cell]ChangedCell
}

// Has says whether there is such a cell.
func (field *Battlefield) Has(cell Cell) bool {
	column, row := cell[0]-field.Origin[0], cell[1]-field.Origin[1]
	return 0 <= row && row < len(field.Rows) &&
		0 <= column && column < len(field.Rows[row]) && field.Rows[row][column] >= 0
}

// Terrain is a cell's present terrain.
func (field *Battlefield) Terrain(cell Cell) *Terrain {
	if !field.Has(cell) {
		panic(fmt.Sprint("the map has no cell ", cell))
	}
	if change, changed := field.changes[cell]; changed {
		return field.Terrains[change.Terrain]
	}
	return field.Terrains[field.Legend[field.Rows[cell[1]-field.Origin[1]][cell[0]-field.Origin[0]]]]
}

// Smoky says whether a cell has smoke.
func (field *Battlefield) Smoky(cell Cell) bool {
	return field.changes[cell].Smoke
}

// Neighbours are the cells that touch this one, passable or not.
func (field *Battlefield) Neighbours(cell Cell) []Cell {
	q, r := field.toAxial(cell)
	cells := make([]Cell, 0, len(axialSteps))
	for _, step := range axialSteps {
		if other := field.fromAxial(q+step[0], r+step[1]); field.Has(other) {
			cells = append(cells, other)
		}
	}
	return cells
}

// Distance is the steps between two cells over open ground.
func (field *Battlefield) Distance(one, other Cell) int {
	q, r := field.toAxial(one)
	otherQ, otherR := field.toAxial(other)
	return (abs(q-otherQ) + abs(r-otherR) + abs(q+r-otherQ-otherR)) / 2
}

// HasClearLine says whether nothing blocks the line of sight, however long. A line along the
// border between cells is clear if either side of it is.
func (field *Battlefield) HasClearLine(one, other Cell) bool {
	return field.isClear(one, other, -1e-6) || field.isClear(one, other, 1e-6)
}

func (field *Battlefield) isClear(one, other Cell, lean float64) bool {
	height, otherHeight := field.Terrain(one).Height, field.Terrain(other).Height
	q, r := field.toAxial(one)
	otherQ, otherR := field.toAxial(other)
	steps := field.Distance(one, other)
	for step := 1; step < steps; step++ {
		part := float64(step) / float64(steps)
		dq, dr := nearestAxial(float64(otherQ-q)*part+lean, float64(otherR-r)*part+2*lean)
		if cell := field.fromAxial(q+dq, r+dr); field.Has(cell) {
			terrain := field.Terrain(cell)
			isHigher := terrain.Height > height && terrain.Height > otherHeight
			if terrain.BlocksSight || isHigher || field.Smoky(cell) {
				return false
			}
		}
	}
	return true
}

// Route is the cells after start on a warrior's cheapest route, ignoring other warriors, or nil if
// there is none. It may lead through a door or a wall that the warrior can clear.
func (field *Battlefield) Route(start, goal Cell, warrior Warrior, faction string) []Cell {
	byTerrain := map[*Terrain]int{}
	for _, terrain := range field.Terrains {
		byTerrain[terrain] = field.entryCost(terrain, warrior, faction)
	}
	costOf := func(cell Cell) int { return byTerrain[field.Terrain(cell)] }
	if costOf(goal) == 0 {
		return nil
	}

	// Dijkstra's search, back from the goal. A cell is queued by what its neighbours will cost.
	remaining := map[Cell]int{goal: 0}
	queue := map[int][]Cell{costOf(goal): {goal}}
	for start != goal && remaining[start] == 0 {
		if len(queue) == 0 {
			return nil
		}
		cost := math.MaxInt
		for each := range queue {
			if each < cost {
				cost = each
			}
		}
		for _, cheapest := range queue[cost] {
			for _, cell := range field.Neighbours(cheapest) {
				if _, known := remaining[cell]; !known {
					remaining[cell] = cost
					if entry := costOf(cell); entry > 0 {
						queue[cost+entry] = append(queue[cost+entry], cell)
					}
				}
			}
		}
		delete(queue, cost)
	}

	route := []Cell{}
	for cell := start; cell != goal; route = append(route, cell) {
		for _, next := range field.Neighbours(cell) {
			left, known := remaining[next]
			if known && costOf(next) > 0 && left == remaining[cell]-costOf(next) {
				cell = next
				break
			}
		}
	}
	return route
}

// entryCost is what a route pays to enter a terrain, after clearing it if need be. 0 is impassable.
func (field *Battlefield) entryCost(terrain *Terrain, warrior Warrior, faction string) int {
	if cost := stepCost(terrain, warrior, faction); cost > 0 {
		return cost
	}
	quickest, beyond := Action{AP: math.MaxInt}, 0
	for _, tool := range warrior.Actions {
		cleared := ""
		if tool.Opens {
			cleared = terrain.OpensTo
		} else if tool.Breaches {
			cleared = terrain.BreachesTo
		}
		isReady := len(tool.Requires) == 0 && tool.Range[0] <= 1 && 1 <= tool.Range[1]
		isQuicker := tool.AP < quickest.AP || tool.AP == quickest.AP && tool.index < quickest.index
		if cleared != "" && isReady && isQuicker {
			quickest, beyond = tool, stepCost(field.Terrains[cleared], warrior, faction)
		}
	}
	if beyond == 0 {
		return 0
	}
	return quickest.AP + beyond
}

func stepCost(terrain *Terrain, warrior Warrior, faction string) int {
	isAllowed := len(terrain.Only) == 0
	for _, name := range terrain.Only {
		isAllowed = isAllowed || name == warrior.Name || name == faction || contains(warrior.Tags, name)
	}
	if terrain.BlocksMovement || !isAllowed {
		return 0
	}
	billionths := math.Round(terrain.Mobility * 1e9) // So that 10 × 1.1 is 11.
	ticks := int(math.Ceil(float64(warrior.Move.AP) * billionths / 1e9))
	if terrain.Hazard.HP > 0 || terrain.Hazard.EP > 0 {
		return hazardDetour * ticks
	}
	return ticks
}

func (field *Battlefield) toAxial(cell Cell) (q, r int) {
	if strings.HasSuffix(field.Stagger, "r") {
		return cell[0] - field.lean(cell[1]), cell[1]
	}
	return cell[0], cell[1] - field.lean(cell[0])
}

func (field *Battlefield) fromAxial(q, r int) Cell {
	if strings.HasSuffix(field.Stagger, "r") {
		return Cell{q + field.lean(r), r}
	}
	return Cell{q, r + field.lean(q)}
}

// lean is how far a staggered row or column is from its axial coordinates.
func (field *Battlefield) lean(line int) int {
	if strings.HasPrefix(field.Stagger, "even") {
		return (line + 1) >> 1
	}
	return line >> 1
}

// nearestAxial is the cell that holds a point, both in axial coordinates.
func nearestAxial(q, r float64) (int, int) {
	nearQ, nearR, nearS := math.Round(q), math.Round(r), math.Round(-q-r)
	offQ, offR, offS := math.Abs(nearQ-q), math.Abs(nearR-r), math.Abs(nearS+q+r)
	if offQ > offR && offQ > offS {
		nearQ = -nearR - nearS
	} else if offR > offS {
		nearR = -nearQ - nearS
	}
	return int(nearQ), int(nearR)
}

func abs(number int) int {
	if number < 0 {
		return -number
	}
	return number
}
