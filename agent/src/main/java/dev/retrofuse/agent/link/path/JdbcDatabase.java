package dev.retrofuse.agent.link.path;

import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The path step {@code jdbcDatabase}: which database a JDBC URL, a statement or a data source stands for. */
final class JdbcDatabase {
    static final String STEP = "jdbcDatabase";

    private static final String UNKNOWN = "unknown";

    /** JDBC has no way to ask a data source, so these are the names that drivers and pools use. */
    private static final List<String> URLS = Arrays.asList("jdbcUrl", "url", "getURL");

    private static final Pattern POOL_SIZE =
            Pattern.compile("(?i)(pool)?max(imum)?(pool|active|total|connections|size).*");

    private static final ClassValue<Boolean> IS_POOL = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Property.namesIn(type).stream()
                    .anyMatch(name -> POOL_SIZE.matcher(name).matches());
        }
    };

    /** A thread runs statement after statement on one connection, and a driver may build its metadata each time. */
    private static final ThreadLocal<Known> LAST = new ThreadLocal<>();

    private JdbcDatabase() {}

    /** Null for any other object, a closed statement, or a data source that has no URL of its own. */
    static @Nullable String of(Object owner) throws Throwable {
        try {
            if (owner instanceof Statement) {
                Connection connection = ((Statement) owner).getConnection();
                return connection == null ? UNKNOWN : ofConnection(connection);
            }
            if (owner instanceof DataSource) {
                return ofDataSource(owner);
            }
            return owner instanceof String ? JdbcUrl.database((String) owner) : null;
        } catch (SQLException closed) {
            return null;
        }
    }

    private static String ofConnection(Connection connection) throws SQLException {
        Known last = LAST.get();
        if (last == null || last.get() != connection) {
            last = new Known(connection, askDriver(connection));
            LAST.set(last);
        }
        return last.database;
    }

    private static String askDriver(Connection connection) throws SQLException {
        try {
            String database =
                    JdbcUrl.database(String.valueOf(connection.getMetaData().getURL()));
            return database == null ? UNKNOWN : database;
        } catch (SQLException | RuntimeException unsupported) {
            if (connection.isClosed()) {
                throw new SQLException(unsupported);
            }
            return UNKNOWN;
        }
    }

    /**
     * A pool has a key of its own. Its callers wait while another thread connects, and if one of them held the database's
     * only probe, that thread would be refused.
     */
    private static @Nullable String ofDataSource(Object source) throws Throwable {
        for (String name : URLS) {
            Object url =
                    Property.named(name).isIn(source) ? Property.named(name).read(source) : null;
            String database = url instanceof String ? JdbcUrl.database((String) url) : null;
            if (database != null) {
                return IS_POOL.get(source.getClass()) ? "pool of " + database : database;
            }
        }
        return null;
    }

    private static final class Known extends WeakReference<Connection> {
        final String database;

        Known(Connection connection, String database) {
            super(connection);
            this.database = database;
        }
    }
}
