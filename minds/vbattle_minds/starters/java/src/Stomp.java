import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** One STOMP 1.2 connection. It sends heart-beats from a thread, so a mind may think for long. */
final class Stomp implements AutoCloseable {
    /** The broker refused the login or a right. */
    static final class Refused extends IOException {
        Refused(String reason) {
            super("the broker refused this mind: " + reason);
        }
    }

    record Frame(String command, Map<String, String> headers, byte[] body) {
        String text() {
            return new String(body, UTF_8);
        }
    }

    private static final Pattern REFUSAL = Pattern.compile(
            "(?i)access.(refused|denied)|not authorized|password is invalid|SecurityException");

    private final Broker broker;
    private final Socket socket;
    private final InputStream input;

    Stomp(Broker broker) throws IOException {
        this.broker = broker;
        socket = broker.dial();
        input = new BufferedInputStream(socket.getInputStream());
    }

    /** Logs in, and subscribes to a queue. */
    void open(String queue) throws IOException {
        int beat = broker.beatMillis;
        write("CONNECT\naccept-version:1.2\nhost:" + broker.vhost + "\nheart-beat:" + beat + ","
                + beat + "\n" + broker.loginHeaders + "\n\0");
        await("CONNECTED");
        write("SUBSCRIBE\nid:0\ndestination:" + queue + "\nack:auto\n\n\0");
        var heart = new Thread(this::beat);
        heart.setDaemon(true);
        heart.start();
    }

    /**
     * Waits for the next message. A long one travels in parts, which are joined here. One with a
     * part missing is dropped, and will come again.
     */
    Frame receive() throws IOException {
        var joined = new ByteArrayOutputStream();
        int count = 0;
        while (true) {
            Frame frame = await("MESSAGE");
            if (!frame.headers().containsKey("parts")) return frame;
            int part = Integer.parseInt(frame.headers().get("part"));
            if (part == 1) {
                joined.reset();
                count = 0;
            }
            if (part != count + 1) continue;
            joined.write(frame.body());
            if (++count == Integer.parseInt(frame.headers().get("parts"))) {
                return new Frame(frame.command(), frame.headers(), joined.toByteArray());
            }
        }
    }

    void send(String destination, String json) throws IOException {
        write("SEND\ndestination:" + destination + "\ncontent-type:application/json\ncontent-length:"
                + json.getBytes(UTF_8).length + "\n\n" + json + "\0");
    }

    /** Lets what was sent reach the broker, and ends the connection. */
    @Override
    public void close() {
        try (socket) {
            socket.setSoTimeout(1000);
            write("DISCONNECT\nreceipt:bye\n\n\0");
            await("RECEIPT");
        } catch (IOException ignored) {
            // It had ended already.
        }
    }

    private void beat() {
        try {
            while (true) {
                Thread.sleep(broker.beatMillis / 2);
                write("\n");
            }
        } catch (IOException | InterruptedException ignored) {
            // The reader will find that the connection has ended.
        }
    }

    private synchronized void write(String frame) throws IOException {
        socket.getOutputStream().write(frame.getBytes(UTF_8));
    }

    private Frame await(String command) throws IOException {
        while (true) {
            Frame frame = readFrame(input);
            if (frame.command().equals(command)) return frame;
            if (frame.command().equals("ERROR")) {
                String reason = (frame.headers().get("message") + ": " + frame.text()).split("\n")[0];
                throw REFUSAL.matcher(reason).find() ? new Refused(reason) : new IOException(reason);
            }
        }
    }

    private static Frame readFrame(InputStream input) throws IOException {
        String command = "";
        while (command.isEmpty()) command = readLine(input); // A heart-beat is an empty line.
        var headers = new HashMap<String, String>();
        for (String line = readLine(input); !line.isEmpty(); line = readLine(input)) {
            String[] halves = line.split(":", 2);
            headers.putIfAbsent(halves[0], halves[halves.length - 1]);
        }
        String length = headers.get("content-length");
        byte[] counted = length == null ? null : input.readNBytes(Integer.parseInt(length));
        byte[] rest = readUntil(input, '\0');
        return new Frame(command, headers, counted == null ? rest : counted);
    }

    private static String readLine(InputStream input) throws IOException {
        return new String(readUntil(input, '\n'), UTF_8).replace("\r", "");
    }

    private static byte[] readUntil(InputStream input, char end) throws IOException {
        var bytes = new ByteArrayOutputStream();
        for (int next = input.read(); next != end; next = input.read()) {
            if (next < 0) throw new EOFException("the connection ended");
            bytes.write(next);
        }
        return bytes.toByteArray();
    }
}
