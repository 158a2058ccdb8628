import com.zaxxer.hikari.HikariDataSource;
import java.io.*;
import java.net.*;
import java.sql.*;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicInteger;

/** A pool drops the connection that was closed, and serves the next call from another. */
class Pools {
    static void postgres(String url) throws Exception {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(url);
            pool.setMaximumPoolSize(1);
            Object first = Calls.patient(() -> query(pool.getConnection(), "select pg_backend_pid()"));
            Calls.expect(first, Calls.patient(() -> query(pool.getConnection(), "select pg_backend_pid()")));

            Connection connection = pool.getConnection();
            Throwable cause = Calls.timesOut(() -> query(connection, "select pg_sleep(3600)"));

            Calls.expect("08006", ((SQLException) cause).getSQLState());
            Object next = Calls.patient(() -> query(pool.getConnection(), "select pg_backend_pid()"));
            Calls.expect(false, next.equals(first));
        }
    }

    /** The JDK's client keeps connections alive, and sends a request again when it loses one. */
    static void https() throws Exception {
        Peer peer = Peer.withTls();
        AtomicInteger hungRequests = new AtomicInteger();
        Main.inBackground(() -> {
            while (true) {
                Socket client = peer.server.accept();
                Main.inBackground(() -> serve(client, hungRequests));
            }
        });
        String site = "https://127.0.0.1:" + peer.address.getPort();
        Object first = Calls.patient(() -> get(site + "/port"));
        Calls.expect(first, Calls.patient(() -> get(site + "/port")));

        Calls.timesOut(() -> get(site + "/hang"));

        Calls.expect(false, Calls.patient(() -> get(site + "/port")).equals(first));
        Calls.expect(false, hungRequests.get() > 1);
    }

    private static String query(Connection borrowed, String sql) throws SQLException {
        try (Connection connection = borrowed;
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            rows.next();
            return rows.getString(1);
        }
    }

    private static String get(String url) throws IOException {
        try (InputStream body = new URL(url).openStream()) {
            return new Scanner(body).next();
        }
    }

    private static Object serve(Socket client, AtomicInteger hungRequests) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream()));
        for (String line; (line = in.readLine()) != null; ) {
            if (line.startsWith("GET /hang")) {
                hungRequests.incrementAndGet();
            } else if (line.startsWith("GET /port")) {
                String answer = String.format("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n%05d", client.getPort());
                client.getOutputStream().write(answer.getBytes());
            }
        }
        return null;
    }
}
