package dev.retrofuse.proxies;

import java.sql.Connection;
import java.sql.SQLException;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** An in-memory database that can be taken down. */
final class Database extends DriverManagerDataSource {
    volatile boolean down;

    Database() {
        super("jdbc:h2:mem:");
    }

    @Override
    public Connection getConnection() throws SQLException {
        if (down) {
            throw new SQLException("connection refused");
        }
        return super.getConnection();
    }
}
