import com.google.gson.JsonElement;
import java.util.List;
import java.util.Map;

/**
 * The parts of vBattle's messages that this mind uses. To use more, add the fields that you find in
 * schemas/from-engine.schema.json. A class that implements this can name them without a prefix.
 */
interface Protocol {
    /** A call, a turn or a goodbye. */
    record Message(
            String type, String instance, String run, String problem, long turn,
            List<ErrorReport> errors, Series series, Battlefield map, List<Setup> setups,
            List<Update> bouts) {
        public Message {
            errors = orEmpty(errors);
            setups = orEmpty(setups);
        }
    }

    /** The start of a series of battles, in which the mind has these roles. */
    record Series(List<Role> roles) {}

    /** One place in the tournament file that names this mind. */
    record Role(String faction, String path, Map<String, JsonElement> options) {}

    /** Something that the mind got wrong in an earlier turn. */
    record ErrorReport(String kind, long turn, String message) {}

    /** What has changed in one bout, and who must decide. */
    record Update(
            long id, int tick, Start start, List<Fighter> fighters, List<Request> requests, End end) {}

    /** Which side of a battle the mind plays. */
    record Start(long battle, int setup, String faction, int side, int team, Map<String, Long> seeds) {}

    record End(String result, String reason) {}

    /** A request for a warrior or a commander to decide. `legal` has each verb with its targets. */
    record Request(
            int actor, double reward, Map<String, List<JsonElement>> legal, int[] waypoint,
            boolean unit, List<String> alerts) {
        public Request {
            alerts = orEmpty(alerts);
        }
    }

    /**
     * A verb, and perhaps a target: a fighter's id, a cell or a name to recruit. `cells` and `to`
     * are for commanders.
     */
    record Order(String verb, Object target, Integer ticks, List<int[]> cells, Integer to) {
        Order(String verb) {
            this(verb, null);
        }

        Order(String verb, Object target) {
            this(verb, target, null, null, null);
        }
    }

    /** A warrior in a battle. It completes what it is `doing` at tick `due`. */
    record Fighter(
            int id, int team, int profile, int hp, int ep, boolean seen, String doing, int since,
            int due, Integer target, int[] cell, List<String> states) {
        public Fighter {
            states = orEmpty(states);
        }

        boolean aimsAt(Fighter other) {
            return target != null && target == other.id;
        }
    }

    /** A warrior file. */
    record Warrior(String name, int hp, int ep, Map<String, Action> actions) {}

    /** One of a warrior's actions. What does not apply to its kind is 0 or null. */
    record Action(
            String kind, int ap, int ep, double hit, Damage damage, int[] range, double block,
            double reduce, int heal, List<String> grants) {
        /** A kind is "offensive", "defensive" or "misc". */
        boolean is(String wanted) {
            return kind.equals(wanted);
        }
    }

    record Damage(int hp, int ep, int stun) {}

    /** The armies of a battle. */
    record Setup(int id, List<Warrior> profiles, List<Seat> seats, List<Unit> units, List<Side> sides) {}

    record Seat(String name, int side, boolean leader) {}

    record Unit(String name, String zone) {}

    record Side(String faction, int team, int unit, Objective objective) {}

    record Objective(String kind, String place) {}

    /** The map. A cell is a column and a row. */
    record Battlefield(String stagger, Map<String, List<int[]>> places) {}

    private static <T> List<T> orEmpty(List<T> list) {
        return list == null ? List.of() : list;
    }
}
