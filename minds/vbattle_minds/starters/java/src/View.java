import com.google.gson.JsonElement;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The battle as one actor's faction knows it, and what that actor may do. `heldSince` is the tick
 * since which the side has held its objective's place, or null.
 */
record View(View.Bout bout, int tick, Integer heldSince, Protocol.Request request) implements Protocol {
    /** One side's part in one battle. `fighters` has, by id, those that it has ever seen. */
    record Bout(
            Start start, Setup setup, Battlefield map, Map<Integer, Fighter> fighters,
            Map<String, JsonElement> options) {
        Bout(Start start, Setup setup, HexMap map, List<Role> roles) {
            this(start, setup, map == null ? null : new Battlefield(map), new TreeMap<>(), new TreeMap<>());
            for (Role role : roles) {
                boolean plays = role.faction().equals(start.faction()) && start.seeds().containsKey(role.path());
                if (plays && role.options() != null) options.putAll(role.options());
            }
        }

        void apply(Update update) {
            for (Fighter fighter : update.fighters()) fighters.put(fighter.id(), fighter);
            for (ChangedCell change : update.terrain()) map.apply(change);
        }
    }

    /** The mind's options, from the tournament file or from `vbattle evolve`. */
    Map<String, JsonElement> options() {
        return bout.options();
    }

    boolean hasMap() {
        return bout.map() != null;
    }

    /** The map as it now stands, or null in a duel without one. */
    Battlefield map() {
        return bout.map();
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

    /** The fighters at which a verb may be aimed now. */
    List<Fighter> targets(String verb) {
        return request.legal().getOrDefault(verb, List.of()).stream()
                .filter(target -> target.isJsonPrimitive() && target.getAsJsonPrimitive().isNumber())
                .map(id -> bout.fighters().get(id.getAsInt()))
                .toList();
    }

    /** The cells at which a verb may be aimed now. */
    List<Cell> targetCells(String verb) {
        return request.legal().getOrDefault(verb, List.of()).stream()
                .filter(JsonElement::isJsonArray)
                .map(cell -> GSON.fromJson(cell, Cell.class))
                .toList();
    }

    /** The living enemies in sight. */
    List<Fighter> enemies() {
        return fighters(each -> each.seen() && each.team() != bout.start().team());
    }

    /** The other living warriors of the faction and its allies. */
    List<Fighter> allies() {
        return fighters(each -> each.seen() && each.team() == bout.start().team() && each != me());
    }

    /** Enemies as they were when they went out of sight, at tick `lostAt`. */
    List<Fighter> ghosts() {
        return fighters(each -> each.hp() > 0 && !each.seen());
    }

    /** The nearest enemy in sight, or null. */
    Fighter enemy() {
        return enemies().stream().min(Comparator.comparingInt(each -> distance(each.cell()))).orElse(null);
    }

    /** A cell to make for: its commander's waypoint, its objective, the enemy's start zone, or null. */
    Cell goal() {
        if (request.waypoint() != null || !hasMap()) return request.waypoint();
        Setup setup = bout.setup();
        String place = setup.sides().get(bout.start().side()).objective().place();
        for (Side side : setup.sides()) {
            if (place == null && side.team() != bout.start().team()) {
                place = setup.units().get(side.unit() - setup.seats().size()).zone();
            }
        }
        List<Cell> cells = place == null ? List.of() : map().places().get(place);
        return cells.isEmpty() ? null : cells.get(request.actor() % cells.size());
    }

    /** The steps to a cell over open ground. Without a map everyone is 1 away. */
    int distance(Cell to) {
        return hasMap() ? map().distance(me().cell(), to) : 1;
    }

    /** The cells of a cheapest route to a cell, ignoring warriors, or null if there is none. */
    List<Cell> route(Cell to) {
        return map().route(me().cell(), to, warrior(me()), bout.start().faction());
    }

    /** Whether a warrior in one cell would see the other. */
    boolean inSight(Cell one, Cell other) {
        return map().distance(one, other) <= bout.setup().sight() && map().hasClearLine(one, other);
    }

    private List<Fighter> fighters(Predicate<Fighter> wanted) {
        return bout.fighters().values().stream().filter(wanted).toList();
    }
}
