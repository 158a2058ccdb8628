package dev.retrofuse.proxies;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.Validation;
import jakarta.validation.constraints.Positive;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.aopalliance.intercept.MethodInterceptor;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.AfterThrowing;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.AopContext;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCache;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Recover;
import org.springframework.retry.annotation.Retryable;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.MatchAlwaysTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.validation.annotation.Validated;
import org.springframework.validation.beanvalidation.MethodValidationPostProcessor;

/** Among Spring's other interceptors, one call counts once, by what the bean did. */
@UnderAgent
class SpringInterceptorsIT {
    static final AtomicInteger RUNS = new AtomicInteger();
    static volatile boolean down;

    @Retention(RetentionPolicy.RUNTIME)
    public @interface Tenant {
        String value();
    }

    @Aspect
    public static class TenantCheck {
        static volatile String current;

        @Around(value = "@annotation(tenant)", argNames = "tenant")
        public Object check(ProceedingJoinPoint call, Tenant tenant) throws Throwable {
            if (!tenant.value().equals(current)) {
                throw new UnsupportedOperationException("wrong tenant");
            }
            return "<" + call.proceed() + ">";
        }

        @Around("execution(* orders(String))")
        public Object narrow(ProceedingJoinPoint call) throws Throwable {
            return current.equals("admin") ? call.proceed() : call.proceed(new Object[] {current});
        }

        @AfterThrowing(pointcut = "execution(* stock(String))", throwing = "cause", argNames = "cause")
        public void translate(RuntimeException cause) {
            throw new IllegalArgumentException(cause);
        }
    }

    @Validated
    public static class Shop {
        @Async
        public void send() {
            fetch("mail");
        }

        @Async
        public CompletableFuture<String> quote() {
            return CompletableFuture.completedFuture(
                    fetch(Thread.currentThread().getName()));
        }

        @Cacheable("prices")
        public String price(String item) {
            return fetch(item);
        }

        @Cacheable(cacheNames = "synced", sync = true)
        public String synced(String item) {
            return fetch(item);
        }

        @Cacheable("stock")
        @Transactional
        public String stock(String item) {
            return fetch(item);
        }

        @Transactional
        public String order(@Positive int count) {
            return fetch("order");
        }

        @Tenant("acme")
        @Transactional
        public String ledger() {
            return fetch("ledger");
        }

        @Transactional
        public String orders(String tenant) {
            return fetch(tenant);
        }

        String replica(String tenant) {
            return "replica " + tenant;
        }

        @CacheEvict("prices")
        public String reprice(String item) {
            return fetch(item);
        }

        public Object itself(boolean exposed) {
            return exposed ? List.of(AopContext.currentProxy()) : this;
        }

        public String viaPublic() {
            return fetch("primary");
        }

        @Transactional
        public String inTransaction() {
            return "transaction: " + TransactionSynchronizationManager.isActualTransactionActive();
        }
    }

    public static class Retrying {
        @Retryable(maxAttempts = 3, backoff = @Backoff(delay = 1))
        public String retried() {
            return fetch("retried");
        }

        @Retryable(maxAttempts = 2, backoff = @Backoff(delay = 1))
        public int recovered() {
            return fetch("recovered").length();
        }

        @Recover
        public int recover(IllegalStateException cause) {
            return -1;
        }

        @Recover
        public String giveUp(IllegalStateException cause) {
            throw cause;
        }
    }

    @Configuration
    @EnableAsync
    @EnableRetry
    @EnableCaching
    @EnableTransactionManagement(order = 0)
    @EnableAspectJAutoProxy(exposeProxy = true)
    static class App {
        @Bean
        static MethodValidationPostProcessor validation() {
            MethodValidationPostProcessor validation = new MethodValidationPostProcessor();
            validation.setValidator(Validation.byDefaultProvider()
                    .configure()
                    .messageInterpolator(new ParameterMessageInterpolator())
                    .buildValidatorFactory()
                    .getValidator());
            return validation;
        }

        @Bean
        PlatformTransactionManager transactions() {
            return new DataSourceTransactionManager(new Database());
        }

        @Bean
        CacheManager caches() {
            return new ConcurrentMapCacheManager();
        }

        @Bean
        Executor taskExecutor() {
            return Executors.newSingleThreadExecutor(task -> new Thread(task, "executor"));
        }
    }

    /** Started on first use, so only in the forked JVM. */
    static final class Running {
        static final AnnotationConfigApplicationContext APP =
                new AnnotationConfigApplicationContext(App.class, Shop.class, Retrying.class, TenantCheck.class);
        static final Shop SHOP = APP.getBean(Shop.class);
    }

    @BeforeEach
    void startAfresh() {
        down = false;
        RUNS.set(0);
    }

    static String fetch(String what) {
        RUNS.incrementAndGet();
        if (down) {
            throw new IllegalStateException("down");
        }
        return "live " + what;
    }

    @Test
    @Given("""
            breakers: {quote: {max-concurrent: 1}}
            protect:
              - {name: send, method: TEST.Shop#send}
              - {method: TEST.Shop#quote, breaker: quote, retry: {attempts: 3, delay: 0}, fallbacks: [value: spare]}
            """)
    void anAsyncMethodIsGuardedOnceOnItsExecutor() {
        assertThat(Running.SHOP.quote().join()).isEqualTo("live executor");
        down = true;
        for (int i = 0; i < 8; i++) {
            Running.SHOP.send();
        }

        assertThat(Running.SHOP.quote().join()).isEqualTo("spare");
        assertThat(summary("send")).isEqualTo("OPEN 5 failed 3 rejected");
        assertThat(summary("quote")).isEqualTo("CLOSED 1 ok 3 failed");
        assertThat(RUNS).hasValue(1 + 5 + 3);
    }

    @Test
    @Given("""
            protect:
              - {name: price, method: TEST.Shop#price, fallbacks: [value: spare]}
              - {name: synced, method: TEST.Shop#synced, fallbacks: [value: spare]}
              - {name: stock, method: TEST.Shop#stock, fallbacks: [value: spare]}
            """)
    void aCacheHitIsServedWhileOpenAndIsNoSuccessAndAFallbackIsNeverCached() {
        assertCachedAround("price", Running.SHOP::price);
        assertCachedAround("synced", Running.SHOP::synced);
        assertCachedAround("stock", Running.SHOP::stock);
    }

    @Test
    @Given("protect: [{name: order, method: TEST.Shop#order, fallbacks: [value: spare]}]")
    void anInvalidArgumentIsTheCallersMistakeWhetherTheBreakerIsClosedOrOpen() {
        assertThatThrownBy(() -> Running.SHOP.order(-1)).isInstanceOf(ConstraintViolationException.class);
        breaker("order").forceOpen();

        assertThatThrownBy(() -> Running.SHOP.order(-1)).isInstanceOf(ConstraintViolationException.class);
        assertThat(Running.SHOP.order(1)).isEqualTo("spare");
        assertThat(summary("order")).isEqualTo("OPEN 1 ignored 2 rejected");
    }

    @Test
    @Given("protect: [{name: ledger, method: TEST.Shop#ledger, fallbacks: [last-good: {key: none}]}]")
    void theAppsOwnAspectSeesEachAnswerOnceAndItsRefusalIsNoFailure() {
        TenantCheck.current = "acme";
        assertThat(Running.SHOP.ledger()).isEqualTo("<live ledger>");
        down = true;
        assertThat(Running.SHOP.ledger()).isEqualTo("<live ledger>");
        TenantCheck.current = "other";

        assertThatThrownBy(Running.SHOP::ledger).hasMessage("wrong tenant");
        breaker("ledger").forceOpen();
        assertThatThrownBy(Running.SHOP::ledger).hasMessage("wrong tenant");
        assertThat(summary("ledger")).isEqualTo("OPEN 1 ok 1 failed 1 ignored 1 rejected");
    }

    @Test
    @Given("""
            protect:
              - {name: retried, method: TEST.Retrying#retried, fallbacks: [value: spare]}
              - {name: recovered, method: TEST.Retrying#recovered, fallbacks: [value: 0]}
            """)
    void theAppsRetriesAreOneCallWhichFailedEvenIfTheAppRecovers() {
        Retrying retrying = Running.APP.getBean(Retrying.class);
        down = true;

        assertThat(retrying.retried()).isEqualTo("spare");
        assertThat(retrying.recovered()).isEqualTo(-1);
        assertThat(RUNS).hasValue(3 + 2);
        assertThat(List.of(summary("retried"), summary("recovered"))).containsOnly("CLOSED 1 failed");
    }

    @Test
    @Given("""
            protect:
              - {name: itself, method: TEST.Shop#itself}
              - {method: TEST.Shop#viaPublic, fallbacks: [method: inTransaction]}
            """)
    void theProxyStillStandsInForItsBean() {
        assertThat(Running.SHOP.itself(false)).isSameAs(Running.SHOP);
        assertThat(((List<?>) Running.SHOP.itself(true)).get(0)).isSameAs(Running.SHOP);
        assertThat(summary("itself")).isEqualTo("CLOSED 2 ok");
        down = true;
        assertThat(Running.SHOP.viaPublic()).isEqualTo("transaction: true");
    }

    @Test
    @Given("""
            protect:
              - name: orders
                method: TEST.Shop#orders
                idempotency: {key: args}
                fallbacks: [last-good: {key: args}, method: replica]
            """)
    void anAspectThatNarrowsTheArgumentsNarrowsThemForFallbacksAndCaches() {
        TenantCheck.current = "admin";
        assertThat(Running.SHOP.orders("ceo")).isEqualTo("live ceo");
        TenantCheck.current = "bob";
        assertThat(Running.SHOP.orders("ceo")).isEqualTo("live bob");
        assertThat(Running.SHOP.orders("cfo")).isEqualTo("live bob");
        down = true;

        assertThat(Running.SHOP.orders("ceo")).isEqualTo("replica bob");
        TenantCheck.current = "admin";
        assertThat(Running.SHOP.orders("ceo")).isEqualTo("live ceo");
        assertThat(Running.SHOP.orders("cfo")).isEqualTo("replica cfo");
    }

    @Test
    @Given("protect: [{method: TEST.Shop#reprice, fallbacks: [value: queued]}]")
    void aFallbackThatAnswersEvictsAsTheMethodWould() {
        Map<Object, Object> prices =
                ((ConcurrentMapCache) Running.APP.getBean(CacheManager.class).getCache("prices")).getNativeCache();
        prices.put("kettle", "old");
        down = true;

        assertThat(Running.SHOP.reprice("kettle")).isEqualTo("queued");
        assertThat(prices).doesNotContainKey("kettle");
    }

    public static class Safe {
        public String open() {
            return fetch("safe");
        }
    }

    @Test
    @Given("protect: [{name: safe, method: TEST.Safe#open, fallbacks: [value: spare]}]")
    void aCheckInAProxyBehindTheTransactionsTurnsFallbacksOff() {
        ProxyFactory checked = new ProxyFactory(new Safe());
        checked.addAdvice((MethodInterceptor) call -> call.proceed());
        ProxyFactory transactional = new ProxyFactory(checked.getProxy());
        transactional.setProxyTargetClass(true);
        transactional.addAdvice(new TransactionInterceptor(
                Running.APP.getBean(TransactionManager.class), new MatchAlwaysTransactionAttributeSource()));
        Safe safe = (Safe) transactional.getProxy();
        assertThat(safe.open()).isEqualTo("live safe");
        breaker("safe").forceOpen();

        assertThatThrownBy(safe::open).isInstanceOf(CircuitOpenException.class);
        assertThat(problems("safe")).anyMatch(problem -> problem.contains("fallbacks and caches are off"));
    }

    public interface Remote {
        String get();
    }

    @Test
    @Given("protect: [{name: remote, method: TEST.Remote#get, fallbacks: [value: spare]}]")
    void aProxyWhoseInterceptorDoesTheWorkIsGuardedAroundIt() {
        MethodInterceptor client = invocation -> fetch("remote");
        Remote remote = ProxyFactory.getProxy(Remote.class, client);
        assertThat(remote.get()).isEqualTo("live remote");
        down = true;

        assertThat(remote.get()).isEqualTo("spare");
        assertThat(RUNS).hasValue(2);
        assertThat(summary("remote")).isEqualTo("CLOSED 1 ok 1 failed");
    }

    private static void assertCachedAround(String breaker, UnaryOperator<String> method) {
        down = false;
        assertThat(method.apply("hot")).isEqualTo("live hot");
        down = true;
        for (int i = 0; i < 6; i++) {
            assertThat(method.apply("cold")).isEqualTo("spare");
            assertThat(method.apply("hot")).isEqualTo("live hot");
        }
        assertThat(summary(breaker)).startsWith("OPEN 1 ok 5 failed").endsWith(" 1 rejected");
        down = false;
        breaker(breaker).reset();
        assertThat(method.apply("cold")).isEqualTo("live cold");
    }
}
