import com.google.gson.JsonElement;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The battle as one actor's faction knows it, and what that actor may do. */
record View(View.Bout bout, int tick, Protocol.Request request) implements Protocol {
    /** One side's part in one battle. `fighters` has, by id, those that it has ever seen. */
    record Bout(
            Start start, Setup setup, Battlefield map, Map<Integer, Fighter> fighters,
            Map<String, JsonElement> options) {
        Bout(Start start, Setup setup, Battlefield map, List<Role> roles) {
            this(start, setup, map, new TreeMap<>(), new TreeMap<>());
            for (Role role : roles) {
                boolean plays = role.faction().equals(start.faction()) && start.seeds().containsKey(role.path());
                if (plays && role.options() != null) options.putAll(role.options());
            }
        }
    }

    /** The mind's options, from the tournament file or from `vbattle evolve`. */
    Map<String, JsonElement> options() {
        return bout.options();
    }

    boolean hasMap() {
        return bout.map() != null;
    }

    /** The warrior that must decide, or null for a unit. */
    Fighter me() {
        return bout.fighters().get(request.actor());
    }

    /** A fighter's warrior file. */
    Warrior warrior(Fighter fighter) {
        return bout.setup().profiles().get(fighter.profile());
    }

    /** The verbs of the warrior's own actions that are legal now. */
    List<String> verbs() {
        return warrior(me()).actions().keySet().stream().filter(request.legal()::containsKey).toList();
    }

    /** The living enemies in sight. */
    List<Fighter> enemies() {
        int team = bout.start().team();
        return bout.fighters().values().stream()
                .filter(each -> each.seen() && each.team() != team)
                .toList();
    }

    /** The nearest enemy in sight, or null. */
    Fighter enemy() {
        return enemies().stream().min(Comparator.comparingInt(this::distance)).orElse(null);
    }

    /** A cell to make for: its commander's waypoint, its objective, the enemy's start zone, or null. */
    int[] goal() {
        if (request.waypoint() != null || !hasMap()) return request.waypoint();
        Setup setup = bout.setup();
        String place = setup.sides().get(bout.start().side()).objective().place();
        for (Side side : setup.sides()) {
            if (place == null && side.team() != bout.start().team()) {
                place = setup.units().get(side.unit() - setup.seats().size()).zone();
            }
        }
        List<int[]> cells = place == null ? List.of() : bout.map().places().get(place);
        return cells.isEmpty() ? null : cells.get(request.actor() % cells.size());
    }

    /** Steps to another fighter over open ground. Without a map everyone is 1 away. */
    int distance(Fighter other) {
        if (!hasMap()) return 1;
        int[] here = axial(me().cell()), there = axial(other.cell());
        int q = here[0] - there[0], r = here[1] - there[1];
        return (Math.abs(q) + Math.abs(r) + Math.abs(q + r)) / 2;
    }

    private int[] axial(int[] cell) {
        String stagger = bout.map().stagger();
        int column = cell[0], row = cell[1], shift = stagger.startsWith("even") ? 1 : 0;
        return stagger.endsWith("r")
                ? new int[] {column - Math.floorDiv(row + shift, 2), row}
                : new int[] {column, row - Math.floorDiv(column + shift, 2)};
    }
}
