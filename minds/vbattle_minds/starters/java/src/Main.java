import com.google.gson.JsonParser;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;

/**
 * Speaks vBattle's protocol, and asks Mind.java for each decision. With --stay it waits for the next
 * tournament, instead of exiting. With --connection FILE it plays in the seat that the file names.
 */
public final class Main implements Protocol {
    private static final Set<String> KNOWN_TYPES = Set.of("call", "turn", "goodbye");
    // A broker that is still starting may refuse a good login, so one that has worked is tried longer.
    private static final int FIRST_REFUSALS = 10, LATER_REFUSALS = 120;

    private final String instance = UUID.randomUUID().toString();
    private final String hello = GSON.toJson(Map.of(
            "type", "hello",
            "protocol", 1,
            "instance", instance,
            "feedback", "none", // "own" adds `events` to each bout's update.
            "stateless", true)); // Make this false if the mind learns from one battle to the next.
    private final Map<Integer, Setup> setups = new HashMap<>();
    private final Map<Long, View.Bout> bouts = new HashMap<>();
    private Mind mind = new Mind();
    private HexMap map;
    private List<Role> roles = List.of();
    private String lastRun;
    private long lastTurn;
    private String reply;
    private int refusalsLeft = FIRST_REFUSALS;

    public static void main(String[] arguments) throws InterruptedException {
        try {
            var options = List.of(arguments);
            int fileAt = options.indexOf("--connection") + 1;
            if (fileAt > 0 && fileAt == arguments.length) throw new IOException("--connection needs a file");
            String file = fileAt > 0 ? arguments[fileAt] : null;
            var broker = new Broker(setting("VBATTLE_BROKER", file));
            boolean stay = file != null || options.contains("--stay");
            String requests = setting("VBATTLE_REQUESTS", file);
            String replies = setting("VBATTLE_REPLIES", file);
            new Main().keepConnected(broker, requests, replies, stay);
        } catch (IOException | GeneralSecurityException error) {
            System.err.println("error: " + error.getMessage());
            System.exit(1);
        }
    }

    private void keepConnected(Broker broker, String requests, String replies, boolean stay)
            throws IOException, InterruptedException {
        for (String lastError = ""; ; Thread.sleep(500)) {
            try (var connection = new Stomp(broker)) {
                connection.open(requests);
                connection.send(replies, hello);
                lastError = "";
                System.err.printf("Connected to the broker at %s:%d%n", broker.host, broker.port);
                do serveTournament(connection); while (stay);
                return;
            } catch (IOException error) {
                if (error instanceof Stomp.Refused && --refusalsLeft < 0) throw error;
                if (!error.toString().equals(lastError)) {
                    System.err.printf("Waiting for the broker at %s:%d: %s%n",
                            broker.host, broker.port, error);
                }
                lastError = error.toString();
            }
        }
    }

    private void serveTournament(Stomp connection) throws IOException {
        while (true) {
            var frame = connection.receive();
            refusalsLeft = LATER_REFUSALS;
            var json = JsonParser.parseString(frame.text()).getAsJsonObject();
            if (!KNOWN_TYPES.contains(json.get("type").getAsString())) continue;
            var message = GSON.fromJson(json, Message.class);
            if (message.type().equals("call")) {
                if (message.problem() != null) System.err.println(message.problem());
                connection.send(frame.headers().get("reply-to"), hello);
            } else if (!instance.equals(message.instance())) {
                // It was left in the queue for an earlier process.
            } else if (message.type().equals("turn")) {
                if (!message.run().equals(lastRun) || message.turn() != lastTurn) {
                    reply = GSON.toJson(Map.of(
                            "type", "reply", "instance", message.instance(), "run", message.run(),
                            "turn", message.turn(), "orders", play(message)));
                    lastRun = message.run();
                    lastTurn = message.turn();
                }
                connection.send(frame.headers().get("reply-to"), reply);
            } else {
                showErrors(message);
                return;
            }
        }
    }

    private List<Object> play(Message turn) {
        showErrors(turn);
        if (turn.map() != null || !turn.run().equals(lastRun)) map = turn.map();
        if (turn.series() != null) {
            bouts.clear();
            mind = new Mind();
            roles = turn.series().roles();
        }
        for (Setup setup : turn.setups()) setups.put(setup.id(), setup);
        var orders = new ArrayList<Object>();
        for (Update update : turn.bouts()) {
            Start start = update.start();
            if (start != null) {
                bouts.put(update.id(), new View.Bout(start, setups.get(start.setup()), map, roles));
            }
            View.Bout bout = bouts.get(update.id());
            bout.apply(update);
            for (Request request : update.requests()) {
                orders.add(answer(new View(bout, update.tick(), update.heldSince(), request)));
            }
            if (update.end() != null) bouts.remove(update.id());
        }
        return orders;
    }

    private Object answer(View view) {
        try {
            return view.request().unit() ? mind.command(view) : mind.decide(view);
        } catch (RuntimeException error) {
            var trace = new StringWriter();
            error.printStackTrace(new PrintWriter(trace));
            return Map.of("error", trace.toString()); // The engine counts it, and shows it.
        }
    }

    private static void showErrors(Message message) {
        for (ErrorReport each : message.errors()) {
            System.err.printf("turn %d: %s: %s%n", each.turn(), each.kind(), each.message());
        }
    }

    private static String setting(String name, String connectionFile) throws IOException {
        if (connectionFile != null) {
            var settings = new Properties();
            try (var file = new FileInputStream(connectionFile)) {
                settings.load(file);
            }
            if (settings.containsKey(name)) return settings.getProperty(name).strip();
            throw new IOException(connectionFile + " is not a connection file: it has no " + name);
        }
        String value = System.getenv(name);
        if (value != null) return value;
        throw new IOException(name + " is not set. To play, run: vbattle run tournament.yaml");
    }
}
