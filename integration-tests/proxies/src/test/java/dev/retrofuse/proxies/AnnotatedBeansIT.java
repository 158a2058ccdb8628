package dev.retrofuse.proxies;

import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.MatchAlwaysTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A rule that finds a bean by an annotation runs where one that names its class does. */
@UnderAgent
class AnnotatedBeansIT {
    @interface Remote {}

    public interface Prices {
        String fetch();
    }

    public static class Local implements Prices {
        @Override
        public String fetch() {
            throw new IllegalStateException("down");
        }
    }

    public static class Partner implements Prices {
        @Remote
        @Override
        public String fetch() {
            throw new IllegalStateException("down");
        }

        String spare() {
            return TransactionSynchronizationManager.isActualTransactionActive() ? "inside" : "after the rollback";
        }
    }

    @Test
    @Given("protect: [{annotated-with: TEST.Remote, key: this.class.unproxiedName, fallbacks: [method: spare]}]")
    void itRunsAroundTheTransactionOfEitherKindOfProxy() {
        assertThat(transactional(new Partner(), false).fetch()).isEqualTo("after the rollback");
        assertThat(transactional(new Partner(), true).fetch()).isEqualTo("after the rollback");
        assertThatThrownBy(transactional(new Local(), false)::fetch).hasMessage("down");

        assertThat(summary("Remote[" + Partner.class.getName() + "]")).isEqualTo("CLOSED 2 failed");
    }

    private static Prices transactional(Prices bean, boolean bySubclass) {
        ProxyFactory factory = new ProxyFactory(bean);
        factory.setProxyTargetClass(bySubclass);
        TransactionManager transactions = new DataSourceTransactionManager(new Database());
        factory.addAdvice(new TransactionInterceptor(transactions, new MatchAlwaysTransactionAttributeSource()));
        return (Prices) factory.getProxy();
    }
}
