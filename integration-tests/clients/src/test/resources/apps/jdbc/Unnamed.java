import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.apache.ibatis.datasource.pooled.PooledDataSource;
import org.h2.tools.Server;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** H2 as a server, through MyBatis's pool. */
public class Unnamed {
    private final Server server;
    private final PooledDataSource pool;
    private Connection held;
    private PreparedStatement prepared;

    public Unnamed(int port) throws SQLException {
        server = Server.createTcpServer("-tcpPort", "" + port, "-ifNotExists").start();
        pool = new PooledDataSource("org.h2.Driver", "jdbc:h2:tcp://127.0.0.1:" + port + "/mem:shop", "shop", "hunter2");
    }

    public void borrow() throws SQLException {
        held = pool.getConnection();
        prepared = held.prepareStatement("select 7");
    }

    public Object bySpring() {
        return new JdbcTemplate(new SingleConnectionDataSource(held, true)).queryForObject("select 7", Integer.class);
    }

    public void stopServer() {
        server.stop();
    }

    public void again() throws SQLException {
        prepared.executeQuery();
    }
}
