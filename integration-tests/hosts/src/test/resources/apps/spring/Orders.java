package spring;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

public class Orders {
    private final JdbcTemplate database;
    private final String region;
    private int attempts;

    Orders(JdbcTemplate database, String region) {
        this.database = database;
        this.region = region;
    }

    @Transactional
    public String place(String item) {
        database.update("insert into orders values (?)", item);
        if (item.equals("bad")) {
            throw new IllegalStateException("down");
        }
        return rows();
    }

    @Transactional
    public String placeOrPark(String item) {
        database.update("insert into orders values (?)", item);
        throw new IllegalStateException("down");
    }

    @Transactional
    public String placeAgain() {
        database.update("insert into orders values (?)", "attempt-" + ++attempts);
        if (attempts == 1) {
            throw new IllegalStateException("down");
        }
        return rows();
    }

    @Transactional
    public String park(String item) {
        return "parked " + rows();
    }

    public String bare() { throw new IllegalStateException("down"); }

    public String ask() { throw new IllegalStateException("down"); }

    public String look() { throw new IllegalStateException("down"); }

    private String spare(String item) {
        return "spare in " + region + " " + rows();
    }

    private String rows() {
        return database.queryForList("select item from orders order by item", String.class)
                + (TransactionSynchronizationManager.isActualTransactionActive() ? " inside" : " outside")
                + " a transaction";
    }
}
