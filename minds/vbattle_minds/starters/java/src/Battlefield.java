import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * The map as it now stands, as far as one side knows, with neighbours, distance, sight and routes by
 * the engine's own rules. The terrain, sight or route of a cell that it lacks is an exception.
 */
final class Battlefield implements Protocol {
    private static final int[][] AXIAL_STEPS = {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}};
    private static final int HAZARD_DETOUR = 10; // A route counts a step into a hazard as this many.

    private record Axial(int q, int r) {}

    private final HexMap map;
    private final boolean byRow; // Whether rows are staggered, and not columns.
    private final int shift;
    private final Map<Cell, ChangedCell> changes = new HashMap<>();

    Battlefield(HexMap map) {
        this.map = map;
        byRow = map.stagger().endsWith("r");
        shift = map.stagger().startsWith("even") ? 1 : 0;
    }

    void apply(ChangedCell change) {
        changes.put(change.cell(), change);
    }

    /** Named sets of cells, such as start zones and flags. */
    Map<String, List<Cell>> places() {
        return map.places();
    }

    /** Whether there is such a cell. */
    boolean has(Cell cell) {
        return firstTerrain(cell) >= 0;
    }

    Terrain terrain(Cell cell) {
        if (!has(cell)) throw new IllegalArgumentException("the map has no " + cell);
        ChangedCell change = changes.get(cell);
        return map.terrains().get(change == null ? map.legend().get(firstTerrain(cell)) : change.terrain());
    }

    boolean smoky(Cell cell) {
        return changes.containsKey(cell) && changes.get(cell).smoke();
    }

    /** The cells that touch this one, passable or not. */
    List<Cell> neighbours(Cell cell) {
        Axial centre = toAxial(cell);
        var cells = new ArrayList<Cell>();
        for (int[] step : AXIAL_STEPS) {
            Cell other = fromAxial(centre.q + step[0], centre.r + step[1]);
            if (has(other)) cells.add(other);
        }
        return cells;
    }

    /** The steps between two cells over open ground. */
    int distance(Cell one, Cell other) {
        Axial from = toAxial(one), to = toAxial(other);
        int dq = to.q - from.q, dr = to.r - from.r;
        return (Math.abs(dq) + Math.abs(dr) + Math.abs(dq + dr)) / 2;
    }

    /** Whether nothing blocks the line of sight, however long. */
    boolean hasClearLine(Cell one, Cell other) {
        // A line along the border between cells is clear if either side of it is.
        return isClear(one, other, -1e-6) || isClear(one, other, 1e-6);
    }

    /**
     * The cells after `start` on a warrior's cheapest route, ignoring other warriors, or null if
     * there is none. It may lead through a door or a wall that the warrior can clear.
     */
    List<Cell> route(Cell start, Cell goal, Warrior warrior, String faction) {
        var byTerrain = new IdentityHashMap<Terrain, Long>();
        for (Terrain each : map.terrains().values()) byTerrain.put(each, entryCost(each, warrior, faction));
        ToLongFunction<Cell> costOf = cell -> byTerrain.get(terrain(cell));
        if (costOf.applyAsLong(goal) == 0) return null;

        // Dijkstra's search, back from the goal. A cell is queued by what its neighbours will cost.
        var remaining = new HashMap<>(Map.of(goal, 0L));
        var queue = new TreeMap<>(Map.of(costOf.applyAsLong(goal), List.of(goal)));
        while (!remaining.containsKey(start)) {
            if (queue.isEmpty()) return null;
            long cost = queue.firstKey();
            for (Cell cheapest : queue.remove(cost)) {
                for (Cell cell : neighbours(cheapest)) {
                    if (remaining.putIfAbsent(cell, cost) != null) continue;
                    long entry = costOf.applyAsLong(cell);
                    if (entry > 0) queue.computeIfAbsent(cost + entry, key -> new ArrayList<>()).add(cell);
                }
            }
        }

        var route = new ArrayList<Cell>();
        for (Cell cell = start; !cell.equals(goal); route.add(cell)) {
            for (Cell next : neighbours(cell)) {
                long entry = costOf.applyAsLong(next);
                if (entry > 0 && remaining.containsKey(next) && remaining.get(next) + entry == remaining.get(cell)) {
                    cell = next;
                    break;
                }
            }
        }
        return route;
    }

    private boolean isClear(Cell one, Cell other, double lean) {
        int eye = Math.max(terrain(one).height(), terrain(other).height());
        Axial from = toAxial(one), to = toAxial(other);
        int steps = distance(one, other);
        for (int step = 1; step < steps; step++) {
            double part = (double) step / steps;
            Axial offset = nearest((to.q - from.q) * part + lean, (to.r - from.r) * part + 2 * lean);
            Cell cell = fromAxial(from.q + offset.q, from.r + offset.r);
            if (!has(cell)) continue;
            if (terrain(cell).blocksSight() || terrain(cell).height() > eye || smoky(cell)) return false;
        }
        return true;
    }

    /** What a route pays to enter a terrain, after clearing it if need be. 0 is impassable. */
    private long entryCost(Terrain terrain, Warrior warrior, String faction) {
        long cost = stepCost(terrain, warrior, faction);
        if (cost > 0) return cost;
        int quickest = Integer.MAX_VALUE;
        for (Action tool : warrior.actions().values()) {
            String cleared = tool.opens() ? terrain.opensTo() : tool.breaches() ? terrain.breachesTo() : null;
            if (cleared == null || !tool.requires().isEmpty() || tool.ap() >= quickest) continue;
            if (tool.range()[0] > 1 || tool.range()[1] < 1) continue;
            long beyond = stepCost(map.terrains().get(cleared), warrior, faction);
            quickest = tool.ap();
            cost = beyond == 0 ? 0 : tool.ap() + beyond;
        }
        return cost;
    }

    private static long stepCost(Terrain terrain, Warrior warrior, String faction) {
        boolean isAllowed = terrain.only().isEmpty() || terrain.only().stream().anyMatch(
                name -> name.equals(warrior.name()) || name.equals(faction) || warrior.tags().contains(name));
        if (terrain.blocksMovement() || !isAllowed) return 0;
        long billionths = Math.round(terrain.mobility() * 1e9); // So that 10 steps of 1.1 are 11.
        long ticks = -Math.floorDiv(-warrior.move().ap() * billionths, 1_000_000_000L); // Rounded up.
        Hazard hazard = terrain.hazard();
        return hazard != null && (hazard.hp() > 0 || hazard.ep() > 0) ? HAZARD_DETOUR * ticks : ticks;
    }

    /** The cell's index in the legend when the battle began, or -1. */
    private int firstTerrain(Cell cell) {
        int column = cell.column() - map.origin().column(), row = cell.row() - map.origin().row();
        int[][] rows = map.rows();
        return 0 <= row && row < rows.length && 0 <= column && column < rows[row].length ? rows[row][column] : -1;
    }

    private Axial toAxial(Cell cell) {
        int column = cell.column(), row = cell.row();
        return byRow ? new Axial(column - lean(row), row) : new Axial(column, row - lean(column));
    }

    private Cell fromAxial(int q, int r) {
        return byRow ? new Cell(q + lean(r), r) : new Cell(q, r + lean(q));
    }

    /** How far a staggered row or column is from its axial coordinates. */
    private int lean(int line) {
        return Math.floorDiv(line + shift, 2);
    }

    /** The cell that holds a point. */
    private static Axial nearest(double q, double r) {
        int nearQ = (int) Math.round(q), nearR = (int) Math.round(r), nearS = (int) Math.round(-q - r);
        double offQ = Math.abs(nearQ - q), offR = Math.abs(nearR - r), offS = Math.abs(nearS + q + r);
        if (offQ > offR && offQ > offS) return new Axial(-nearR - nearS, nearR);
        return new Axial(nearQ, offR > offS ? -nearQ - nearS : nearR);
    }
}
