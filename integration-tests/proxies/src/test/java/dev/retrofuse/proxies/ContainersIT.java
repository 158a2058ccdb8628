package dev.retrofuse.proxies;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.AbstractModule;
import com.google.inject.Guice;
import com.google.inject.matcher.Matchers;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Priority;
import jakarta.annotation.security.RolesAllowed;
import jakarta.decorator.Decorator;
import jakarta.decorator.Delegate;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InterceptorBinding;
import jakarta.interceptor.InvocationContext;
import jakarta.transaction.Transactional;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Weld and Guice, whose interceptors the agent cannot list. */
@UnderAgent
class ContainersIT {
    static final List<String> EVENTS = new CopyOnWriteArrayList<>();
    static volatile boolean down;
    static volatile boolean allowed;

    @InterceptorBinding
    @Retention(RetentionPolicy.RUNTIME)
    public @interface StaffOnly {}

    @StaffOnly
    @Interceptor
    @Priority(300)
    public static class StaffCheck {
        @AroundInvoke
        Object check(InvocationContext call) throws Exception {
            refuseOutsiders();
            return call.proceed();
        }
    }

    @Transactional
    @Interceptor
    @Priority(200)
    public static class Transactions {
        @AroundInvoke
        Object around(InvocationContext call) throws Exception {
            try {
                Object result = call.proceed();
                EVENTS.add("commit");
                return result;
            } catch (Exception e) {
                EVENTS.add("rollback");
                throw e;
            }
        }
    }

    @ApplicationScoped
    public static class Accounts {
        private String region;

        @PostConstruct
        void start() {
            region = "eu";
        }

        public String plain() {
            return fetch();
        }

        @Transactional
        public String booked() {
            return fetch();
        }

        @StaffOnly
        public String checked() {
            return fetch();
        }

        @StaffOnly
        @Transactional
        public String both() {
            return fetch();
        }

        @Transactional
        public String parked() {
            return "parked";
        }

        @SuppressWarnings("UnusedMethod") // A fallback.
        private String spare() {
            EVENTS.add("spare");
            return "spare in " + region;
        }
    }

    public interface Reports {
        String byClass();

        String byInterface();
    }

    @ApplicationScoped
    public static class StoredReports implements Reports {
        @Override
        public String byClass() {
            return fetch();
        }

        @Override
        public String byInterface() {
            return fetch();
        }
    }

    @Decorator
    @Priority(1)
    public static class StaffReports implements Reports {
        @Inject
        @Delegate
        Reports reports;

        @Override
        public String byClass() {
            refuseOutsiders();
            return reports.byClass();
        }

        @Override
        public String byInterface() {
            refuseOutsiders();
            return reports.byInterface();
        }
    }

    static final class Running {
        static final WeldContainer WELD = new Weld()
                .disableDiscovery()
                .beanClasses(
                        Accounts.class, StaffCheck.class, Transactions.class, StoredReports.class, StaffReports.class)
                .initialize();
        static final Accounts ACCOUNTS = WELD.select(Accounts.class).get();
    }

    @BeforeEach
    void startAfresh() {
        down = true;
        allowed = true;
        EVENTS.clear();
    }

    static String fetch() {
        if (down) {
            throw new IllegalStateException("down");
        }
        return "live";
    }

    static void refuseOutsiders() {
        if (!allowed) {
            throw new UnsupportedOperationException("staff only");
        }
    }

    @Test
    @Given("""
            protect:
              - {name: plain, method: TEST.Accounts#plain, key: this.region, fallbacks: [method: spare]}
              - {name: booked, method: TEST.Accounts#booked, fallbacks: [method: parked]}
            """)
    void aPrivateFallbackSeesTheRealBeanAndAPublicOneGetsItsOwnTransaction() {
        assertThat(Running.ACCOUNTS.plain()).isEqualTo("spare in eu");
        assertThat(Running.ACCOUNTS.booked()).isEqualTo("parked");

        assertThat(EVENTS).containsExactly("spare", "rollback", "commit");
        assertThat(List.of(summary("plain[eu]"), summary("booked"))).containsOnly("CLOSED 1 failed");
    }

    @Test
    @Given("""
            protect:
              - {name: checked, method: TEST.Accounts#checked, fallbacks: [method: spare]}
              - {name: both, method: TEST.Accounts#both, idempotency: {key: none}, fallbacks: [method: spare]}
            """)
    void anInterceptorsCheckAppliesToFallbacksAndCaches() {
        assertThat(Running.ACCOUNTS.both()).isEqualTo("spare in eu");
        assertThat(EVENTS).containsExactly("rollback", "spare", "commit");

        assertOnlyStaffIsServed("both", Running.ACCOUNTS::both, "spare in eu");
        assertOnlyStaffIsServed("checked", Running.ACCOUNTS::checked, "spare in eu");
    }

    @Test
    @Given("""
            protect:
              - {name: byClass, method: TEST.StoredReports#byClass, fallbacks: [value: spare]}
              - {name: byInterface, method: TEST.Reports#byInterface, fallbacks: [value: spare]}
            """)
    void soDoesADecoratorsCheck() {
        Reports reports = Running.WELD.select(Reports.class).get();

        assertOnlyStaffIsServed("byClass", reports::byClass, "spare");
        assertOnlyStaffIsServed("byInterface", reports::byInterface, "spare");
    }

    public static class Ledger {
        public String read() {
            return fetch();
        }

        @Transactional
        public String write() {
            return fetch();
        }
    }

    @Test
    @Given("""
            protect:
              - {name: read, method: TEST.Ledger#read, fallbacks: [value: spare]}
              - {name: write, method: TEST.Ledger#write, fallbacks: [value: spare]}
            """)
    void soDoesACheckThatNoAnnotationShows() {
        Ledger ledger = Guice.createInjector(new AbstractModule() {
                    @Override
                    protected void configure() {
                        bindInterceptor(Matchers.subclassesOf(Ledger.class), Matchers.any(), call -> {
                            refuseOutsiders();
                            return call.proceed();
                        });
                    }
                })
                .getInstance(Ledger.class);

        assertOnlyStaffIsServed("read", ledger::read, "spare");
        assertOnlyStaffIsServed("write", ledger::write, "spare");
    }

    public interface Vault {
        @RolesAllowed("staff")
        String open();
    }

    @Test
    @Given("protect: [{name: vault, method: TEST.Vault#open, fallbacks: [value: spare]}]")
    void behindAnUnknownProxyASecuredMethodHasNoFallbacks() {
        Vault vault = (Vault) Proxy.newProxyInstance(
                Vault.class.getClassLoader(), new Class<?>[] {Vault.class}, (proxy, method, arguments) -> fetch());

        assertThatThrownBy(vault::open).hasMessage("down");
        assertThat(summary("vault")).isEqualTo("CLOSED 1 failed");
        assertThat(problems("vault")).singleElement().asString().contains("fallbacks and caches are off");
    }

    private static void assertOnlyStaffIsServed(String breaker, Supplier<String> method, String spare) {
        allowed = false;
        for (int i = 0; i < 6; i++) {
            assertThatThrownBy(method::get).hasMessage("staff only");
        }
        assertThat(summary(breaker)).startsWith("CLOSED");
        breaker(breaker).forceOpen();
        assertThatThrownBy(method::get).hasMessage("staff only");
        allowed = true;
        assertThat(method.get()).isEqualTo(spare);
        assertThat(problems(breaker)).isEmpty();
    }
}
