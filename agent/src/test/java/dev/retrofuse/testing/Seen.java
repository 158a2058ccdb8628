package dev.retrofuse.testing;

import static org.awaitility.Awaitility.await;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.BreakerSnapshot;
import dev.retrofuse.CircuitBreaker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;

/** What an operator can see of the agent from inside an {@link UnderAgent} test: the API, JMX and the log. */
public final class Seen {
    private Seen() {}

    public static CircuitBreaker breaker(String name) {
        return BreakerRegistry.global().find(name).orElseThrow(() -> new AssertionError("no breaker " + name));
    }

    /** Such as "OPEN 2 ok 3 failed", leaving out the totals that are zero. */
    public static String summary(String breaker) {
        BreakerSnapshot now = breaker(breaker).snapshot();
        return now.state()
                + total(now.successfulCalls(), "ok")
                + total(now.failedCalls(), "failed")
                + total(now.ignoredCalls(), "ignored")
                + total(now.rejectedCalls(), "rejected");
    }

    public static List<String> problems(String rule) {
        return List.of((String[]) attribute("type=Rule,name=" + rule, "Problems"));
    }

    /** @param mbean its name without the domain */
    public static Object attribute(String mbean, String attribute) {
        try {
            return ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(new ObjectName("dev.retrofuse:" + mbean), attribute);
        } catch (JMException e) {
            throw new AssertionError(e);
        }
    }

    /** Waits for the agent's writer first, so it has every line that was logged before this call. */
    public static String log() throws IOException {
        await().until(Seen::flushLog);
        return Files.readString(Path.of(AgentFork.LOG_FILE));
    }

    private static boolean flushLog() throws ReflectiveOperationException {
        Field loader = Class.forName("dev.retrofuse.agent.boot.Launcher").getDeclaredField("loader");
        loader.setAccessible(true);
        return (Boolean) Class.forName("dev.retrofuse.agent.jvm.Log", true, (ClassLoader) loader.get(null))
                .getMethod("flush")
                .invoke(null);
    }

    private static String total(long calls, String outcome) {
        return calls == 0 ? "" : " " + calls + " " + outcome;
    }
}
