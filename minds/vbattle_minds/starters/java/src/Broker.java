import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.HashMap;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** Where a broker is, and how to log in to it. */
final class Broker {
    // java.net.URI would refuse the underscores that containers have in their names.
    private static final Pattern URL = Pattern.compile(
            "stomp(?<ssl>\\+ssl)?://((?<user>[^:/]*):(?<password>[^/]*)@)?(?<host>\\[.*]|[^:/?]+)"
                    + "(:(?<port>\\d{1,5}))?/?(?<vhost>[^?]*)\\??(?<query>.*)");

    final String host;
    final int port;
    final String vhost;
    final String loginHeaders;
    final int beatMillis;
    private final SSLContext tls;

    Broker(String url) throws IOException, GeneralSecurityException {
        var parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new IOException("write the broker's URL like stomp://user:password@host:61613");
        }
        var query = new HashMap<String, String>();
        for (String parameter : parts.group("query").split("&")) {
            String[] halves = parameter.split("=", 2);
            if (halves.length == 2) query.put(halves[0], unquote(halves[1]));
        }
        boolean secure = parts.group("ssl") != null;
        host = parts.group("host");
        port = Integer.parseInt(Objects.toString(parts.group("port"), secure ? "61614" : "61613"));
        vhost = parts.group("vhost").isEmpty() ? "/" : unquote(parts.group("vhost"));
        loginHeaders = parts.group("user") == null ? "" : "login:%s\npasscode:%s\n"
                .formatted(unquote(parts.group("user")), unquote(parts.group("password")));
        beatMillis = 1000 * Integer.parseInt(query.getOrDefault("heartbeat", "10"));
        tls = secure ? trusting(query.get("certificate"), query.get("ca")) : null;
    }

    /** A socket whose reads fail if even the broker's heart-beats stop. */
    Socket dial() throws IOException {
        Socket socket = tls == null ? new Socket() : tls.getSocketFactory().createSocket();
        if (socket instanceof SSLSocket secure) {
            var parameters = secure.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS"); // Checks the host's name.
            secure.setSSLParameters(parameters);
        }
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(3 * beatMillis);
        socket.connect(new InetSocketAddress(host, port), 3 * beatMillis);
        return socket;
    }

    private static String unquote(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    /** TLS that trusts the URL's certificate, or else its file of them, or else the system's. */
    private static SSLContext trusting(String inUrl, String caFile)
            throws IOException, GeneralSecurityException {
        if (inUrl == null && caFile == null) return SSLContext.getDefault();
        var store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null);
        try (var file = inUrl == null
                ? new FileInputStream(caFile)
                : new ByteArrayInputStream(Base64.getUrlDecoder().decode(inUrl))) {
            for (var certificate : CertificateFactory.getInstance("X.509").generateCertificates(file)) {
                store.setCertificateEntry("ca" + store.size(), certificate);
            }
        } catch (IllegalArgumentException error) {
            throw new IOException("the certificate in the broker's URL is damaged or cut short");
        }
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        var context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
