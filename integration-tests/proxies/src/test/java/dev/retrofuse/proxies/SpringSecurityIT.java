package dev.retrofuse.proxies;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import jakarta.annotation.security.RolesAllowed;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PostFilter;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** Spring Security's checks apply to every answer, wherever they stand in the proxy's chain. */
@UnderAgent
class SpringSecurityIT {
    static final Database DATABASE = new Database();
    static final List<String> SPARE_RUNS = new CopyOnWriteArrayList<>();
    static volatile boolean down;

    public interface Directory {
        @PreAuthorize("hasRole('HR')")
        String address(String id);
    }

    public static class People implements Directory {
        @Override
        public String address(String id) {
            return fetch(id);
        }
    }

    public static class Payroll {
        @PreAuthorize("hasRole('HR')")
        public String pre(String id) {
            return fetch(id);
        }

        @Secured("ROLE_HR")
        public String secured(String id) {
            return fetch(id);
        }

        @RolesAllowed("HR")
        @Transactional
        public String roles(String id) {
            return fetch(id);
        }

        @PostAuthorize("returnObject.endsWith(authentication.name)")
        public String post(String id) {
            return fetch(id);
        }

        @PostFilter("filterObject == authentication.name")
        public List<String> filtered() {
            return new ArrayList<>(List.of(fetch("ada").substring(5), "bob"));
        }

        @PreAuthorize("hasRole('HR')")
        @Transactional
        public String checkedLate(String id) {
            return fetch(id);
        }

        @PreAuthorize("hasRole('HR')")
        @Transactional
        public CompletableFuture<String> checkedLateAndAsync(String id) {
            return CompletableFuture.completedFuture(fetch(id));
        }

        @PreAuthorize("hasRole('HR')")
        public String scoped(String id) {
            return fetch(id);
        }

        @PreAuthorize("hasRole('HR')")
        public String inner(String id) {
            return fetch(id);
        }

        String spare(String id) {
            SPARE_RUNS.add(id);
            return "spare " + id;
        }
    }

    @Configuration
    @EnableMethodSecurity(securedEnabled = true, jsr250Enabled = true)
    static class Secure {
        @Bean
        PlatformTransactionManager transactions() {
            return new DataSourceTransactionManager(DATABASE);
        }
    }

    @Configuration
    @EnableTransactionManagement
    static class ChecksFirst {}

    @Configuration
    @EnableTransactionManagement(order = 0)
    static class TransactionFirst {}

    @Configuration
    static class Scoped {
        @Bean
        @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
        Payroll payroll() {
            return new Payroll();
        }
    }

    @BeforeEach
    void startAfresh() {
        down = false;
        DATABASE.down = false;
        SPARE_RUNS.clear();
    }

    static String fetch(String id) {
        if (down) {
            throw new IllegalStateException("down");
        }
        return "live " + id;
    }

    @Test
    @Given("""
            protect:
              - {name: pre, method: TEST.Payroll#pre, fallbacks: [method: spare]}
              - {name: secured, method: TEST.Payroll#secured, fallbacks: [last-good: {key: args}]}
              - {name: roles, method: TEST.Payroll#roles, idempotency: {key: args}}
              - {name: address, method: TEST.People#address, fallbacks: [value: spare]}
            """)
    void aDeniedCallerGetsNoAnswerAndCountsAsNothing() {
        AnnotationConfigApplicationContext app = start(ChecksFirst.class, Payroll.class, People.class);
        Payroll payroll = app.getBean(Payroll.class);

        assertOnlyHrIsServed("pre", payroll::pre, "spare 7");
        assertOnlyHrIsServed("secured", payroll::secured, "live 7");
        assertOnlyHrIsServed("roles", payroll::roles, "live 7");
        assertOnlyHrIsServed("address", app.getBean(Directory.class)::address, "spare");
        assertThat(summary("pre")).isEqualTo("OPEN 1 ok 1 rejected");
        assertThat(SPARE_RUNS).hasSize(1);
    }

    @Test
    @Given("protect: [{name: scoped, method: TEST.Payroll#scoped, fallbacks: [method: spare]}]")
    void theCheckAppliesBehindAScopedProxy() {
        assertOnlyHrIsServed("scoped", start(Scoped.class).getBean(Payroll.class)::scoped, "spare 7");
    }

    @Test
    @Given("protect: [{name: post, method: TEST.Payroll#post, fallbacks: [last-good: {key: args}, method: spare]}]")
    void aCheckOfTheResultAppliesToAFallbacksToo() {
        Payroll payroll = start(Payroll.class).getBean(Payroll.class);
        logIn("ada");
        assertThat(payroll.post("ada")).isEqualTo("live ada");
        down = true;

        assertThatThrownBy(() -> payroll.post("bob")).isInstanceOf(AccessDeniedException.class);
        logIn("bob");
        assertThatThrownBy(() -> payroll.post("ada")).isInstanceOf(AccessDeniedException.class);
        assertThat(payroll.post("bob")).isEqualTo("spare bob");
    }

    @Test
    @Given("""
            protect:
              - {name: filtered, method: TEST.Payroll#filtered, fallbacks: [last-good: {key: none}, value: [ada, bob]]}
            """)
    void aFilteredResultIsNeverKeptAndAFallbacksIsFiltered() {
        Payroll payroll = start(Payroll.class).getBean(Payroll.class);
        logIn("ada");
        assertThat(payroll.filtered()).containsExactly("ada");
        down = true;
        logIn("bob");

        assertThat(payroll.filtered()).containsExactly("bob");
        assertThat(problems("filtered")).anyMatch(problem -> problem.contains("@PostFilter"));
    }

    @Test
    @Given("""
            protect:
              - {name: late, method: TEST.Payroll#checkedLate, idempotency: {key: args}, fallbacks: [method: spare]}
              - {name: lateAsync, method: TEST.Payroll#checkedLateAndAsync, fallbacks: [method: spare]}
            """)
    void aCheckInsideTheTransactionAppliesEvenWhileTheDatabaseIsDown() {
        Payroll payroll = start(TransactionFirst.class, Payroll.class).getBean(Payroll.class);
        assertOnlyHrIsServed("late", payroll::checkedLate, "live 7");
        breaker("late").reset();
        DATABASE.down = true;

        assertThat(payroll.checkedLate("8")).isEqualTo("spare 8");
        logIn("guest");
        assertThatThrownBy(() -> payroll.checkedLate("9")).isInstanceOf(AccessDeniedException.class);
        assertThat(SPARE_RUNS).containsExactly("8");
        assertThat(summary("late")).isEqualTo("CLOSED 1 ok 2 failed");

        breaker("lateAsync").forceOpen();
        assertThatThrownBy(payroll.checkedLateAndAsync("9")::join).hasCauseInstanceOf(CircuitOpenException.class);
        assertThat(problems("lateAsync")).singleElement().asString().contains("fallbacks and caches are off");
    }

    String facade(Payroll payroll) {
        return payroll.inner("7");
    }

    @Test
    @Given("protect: [{name: facade, method: TEST#facade, retry: {attempts: 3}, fallbacks: [last-good: {key: none}]}]")
    void aDenialFromInsideTheBodyIsUntouchedAndTurnsTheMethodsFallbacksOff() {
        Payroll payroll = start(Payroll.class).getBean(Payroll.class);
        logIn("HR");
        assertThat(facade(payroll)).isEqualTo("live 7");
        logIn("guest");

        assertThatThrownBy(() -> facade(payroll)).isInstanceOf(AccessDeniedException.class);
        breaker("facade").forceOpen();
        assertThatThrownBy(() -> facade(payroll)).isInstanceOf(CircuitOpenException.class);
        assertThat(summary("facade")).isEqualTo("OPEN 1 ok 1 ignored 1 rejected");
        assertThat(problems("facade")).singleElement().asString().contains("they are off for this method");
    }

    private static void assertOnlyHrIsServed(String breaker, UnaryOperator<String> method, String whileOpen) {
        logIn("HR");
        assertThat(method.apply("7")).isEqualTo("live 7");
        logIn("guest");
        for (int i = 0; i < 6; i++) {
            assertThatThrownBy(() -> method.apply("7")).isInstanceOf(AccessDeniedException.class);
        }
        assertThat(summary(breaker)).startsWith("CLOSED 1 ok").doesNotContain("failed");
        breaker(breaker).forceOpen();
        assertThatThrownBy(() -> method.apply("7")).isInstanceOf(AccessDeniedException.class);
        logIn("HR");
        assertThat(method.apply("7")).isEqualTo(whileOpen);
        assertThat(problems(breaker)).isEmpty();
    }

    private static AnnotationConfigApplicationContext start(Class<?>... parts) {
        AnnotationConfigApplicationContext app = new AnnotationConfigApplicationContext();
        app.register(Secure.class);
        app.register(parts);
        app.refresh();
        return app;
    }

    private static void logIn(String name) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(name, "", "ROLE_" + name));
    }
}
