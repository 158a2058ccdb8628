import com.zaxxer.hikari.HikariDataSource;
import java.io.PipedInputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

public class Jdbc {
    private static final boolean POSTGRES = System.getProperty("driver").equals("postgresql");

    private final String url;
    private final HikariDataSource hikari = new HikariDataSource();
    private final BasicDataSource dbcp = new BasicDataSource();
    private final org.apache.tomcat.jdbc.pool.DataSource tomcat = new org.apache.tomcat.jdbc.pool.DataSource();
    private Connection held;
    private Savepoint savepoint;

    public Jdbc(int port) throws SQLException {
        url = "jdbc:" + System.getProperty("driver") + "://127.0.0.1:" + port + "/" + System.getProperty("database")
                + (POSTGRES ? "?" : "?sslMode=disable&") + "user=shop&password=hunter2";
        hikari.setJdbcUrl(url);
        hikari.setPoolName("pool" + port);
        hikari.setMaximumPoolSize(8);
        hikari.setMinimumIdle(0);
        dbcp.setUrl(url);
        tomcat.setUrl(url);
        tomcat.setDriverClassName(DriverManager.getDriver(url).getClass().getName());
        tomcat.setInitialSize(1);
        tomcat.setMaxActive(1);
        tomcat.setMaxWait(50);
    }

    public int noPool() throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("select 7")) {
            rows.next();
            return rows.getInt(1);
        }
    }

    public int hikari() throws SQLException {
        return query(hikari, "select 7");
    }

    public int dbcp() throws SQLException {
        return query(dbcp, "select 7");
    }

    public int tomcat() throws SQLException {
        return query(tomcat, "select 7");
    }

    public int badSql() throws SQLException {
        return query(hikari, "select from where");
    }

    /** With a state that MariaDB's driver takes for trouble with the connection. */
    public void raisedByTheApp() throws SQLException {
        execute(POSTGRES ? "do $$ begin raise exception 'sold out'; end $$" : "signal sqlstate '45000'", 0);
    }

    public void queryTimeout() throws SQLException {
        execute(POSTGRES ? "select pg_sleep(60)" : "select * from (select sleep(60)) t where t.`sleep(60)` = 0", 1);
    }

    public void missingFile() throws SQLException {
        execute("do $$ begin raise undefined_file; end $$", 0);
    }

    public void abortedUpload() throws SQLException {
        try (Connection connection = hikari.getConnection();
                PreparedStatement statement = connection.prepareStatement("select length(?)")) {
            statement.setBinaryStream(1, new PipedInputStream(), 10);
            statement.executeQuery();
        }
    }

    /** The server answers this as it does {@code Statement.cancel}. */
    public void cancel() throws SQLException {
        execute("select pg_cancel_backend(pg_backend_pid()), pg_sleep(60)", 0);
    }

    public void wrongPassword() throws SQLException {
        DriverManager.getConnection(url + "x").close();
    }

    public void noDriver() throws SQLException {
        DriverManager.getConnection(url.replaceFirst("jdbc:\\w+", "jdbc:none")).close();
    }

    public void ownFullPool() throws SQLException {
        try (Connection only = tomcat.getConnection()) {
            tomcat.getConnection().close();
        }
    }

    public void begin() throws SQLException {
        held = hikari.getConnection();
        held.setAutoCommit(false);
        inTransaction();
        savepoint = held.setSavepoint();
    }

    public void inTransaction() throws SQLException {
        try (Statement statement = held.createStatement()) {
            statement.execute("select 7");
        }
    }

    /** All that an app or its pool may do to end a transaction. */
    public boolean end() throws SQLException {
        try (Connection connection = held) {
            connection.rollback(savepoint);
            connection.releaseSavepoint(savepoint);
            connection.commit();
            connection.rollback();
            try (Statement statement = connection.createStatement()) {
                statement.execute("rollback");
            }
            connection.setAutoCommit(true);
            connection.setReadOnly(true);
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            return connection.isValid(60);
        }
    }

    private void execute(String sql, int seconds) throws SQLException {
        try (Connection connection = hikari.getConnection();
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(seconds);
            statement.execute(sql);
        }
    }

    private static int query(DataSource pool, String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet rows = statement.executeQuery()) {
            rows.next();
            return rows.getInt(1);
        }
    }
}
