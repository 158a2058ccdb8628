package spring;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Spring's other kind of proxy, which has only interfaces in common with what is behind it. */
public class Proxies {
    public interface Books {
        @Transactional
        String book();
    }

    static class Ledger implements Books {
        private final JdbcTemplate database;

        Ledger(JdbcTemplate database) { this.database = database; }

        public String book() {
            database.update("insert into orders values ('booked')");
            throw new IllegalStateException("down");
        }

        private String spare() {
            return database.queryForObject("select count(*) from orders where item = 'booked'", Integer.class) + " booked";
        }
    }

    static Books ledgerBehindTwoProxies(JdbcTemplate database, TransactionManager transactions) {
        ProxyFactory inner = new ProxyFactory(new Ledger(database));
        ProxyFactory outer = new ProxyFactory(inner.getProxy());
        outer.addAdvice(new TransactionInterceptor(transactions, new AnnotationTransactionAttributeSource()));
        return (Books) outer.getProxy();
    }
}
