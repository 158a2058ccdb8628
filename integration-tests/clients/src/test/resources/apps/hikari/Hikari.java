import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

public class Hikari {
    private final int port;
    private final HikariDataSource orders;

    public Hikari(int port) {
        this.port = port;
        orders = pool("orders-" + port, 2);
    }

    private HikariDataSource pool(String name, int size) {
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName(name);
        pool.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=shop&password=hunter2");
        pool.setMaximumPoolSize(size);
        return pool;
    }

    public boolean query() throws SQLException {
        try (Connection connection = orders.getConnection();
                Statement statement = connection.createStatement()) {
            return statement.execute("select 1");
        }
    }

    public void useUpThePool() throws SQLException {
        try (HikariDataSource pool = pool("busy", 1)) {
            pool.setConnectionTimeout(2000);
            pool.getConnection();
            pool.getConnection();
        }
    }

    public void useAClosedPool() throws SQLException {
        HikariDataSource pool = pool("closed", 1);
        pool.close();
        pool.getConnection();
    }

    public void useASuspendedPool() throws SQLException {
        try (HikariDataSource pool = pool("suspended", 1)) {
            pool.setAllowPoolSuspension(true);
            pool.getConnection().close();
            pool.getHikariPoolMXBean().suspendPool();
            pool.getConnection();
        }
    }

    public void logInAsNobody() throws SQLException {
        try (HikariDataSource pool = pool("nobody", 1)) {
            pool.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=nobody&password=hunter2");
            pool.getConnection();
        }
    }
}
