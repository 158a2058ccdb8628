import dev.retrofuse.*;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.*;

/** An app that was written against the first release. It answers each line of its input with one line. */
public class Shop {
    static final MBeanServer JMX = ManagementFactory.getPlatformMBeanServer();
    static final BlockingQueue<String> HEARD = new LinkedBlockingQueue<>();
    static final BlockingQueue<Notification> NOTIFIED = new LinkedBlockingQueue<>();
    static boolean down;
    static int runs;

    static String backend(String item) throws IOException {
        runs++;
        if (item.equals("invalid")) throw new IllegalArgumentException(item);
        if (down) throw new IOException("down");
        return item + " from run " + runs;
    }

    static String price(String item) throws IOException { return backend(item); }
    static String region(String host) throws IOException { return backend(host); }
    static String order(String item) throws IOException { return backend(item); }
    static String watched(String item) throws IOException { return backend(item); }
    static String rehearsed(String item) throws IOException { return backend(item); }
    static String slow(String item) throws InterruptedException { Thread.sleep(60_000); return item; }

    private static String replica(String item) throws IOException {
        if (item.equals("milk")) return "milk from the replica";
        throw new IOException("not replicated");
    }

    static Object call(String method, String item) throws Exception {
        try {
            return Shop.class.getDeclaredMethod(method, String.class).invoke(null, item);
        } catch (java.lang.reflect.InvocationTargetException e) {
            Throwable thrown = e.getCause();
            if (thrown instanceof CircuitOpenException) return "open " + ((CircuitOpenException) thrown).breakerName();
            return thrown instanceof CallTimeoutException ? "timed out" : thrown.getClass().getName();
        }
    }

    static String snapshot(String name) {
        BreakerSnapshot now = BreakerRegistry.global().find(name).get().snapshot();
        return now.state() + " " + Arrays.asList(now.successfulCalls(), now.failedCalls(), now.ignoredCalls(), now.rejectedCalls());
    }

    static Object byHand() {
        CircuitBreaker first = CircuitBreaker.builder("first").threshold(1).build();
        FallbackChain<String, String> chain = FallbackChain.<String, String>builder()
                .add(item -> { throw new IllegalStateException(); }, first)
                .add(item -> item + " by hand", CircuitBreaker.defaultFallback("second"))
                .build();
        return chain.execute("tea") + " " + first.state();
    }

    static Map<String, Object> mbeans() throws Exception {
        Map<String, Object> facts = new TreeMap<>();
        for (ObjectName name : JMX.queryNames(new ObjectName("dev.retrofuse:*"), null)) {
            String mbean = name.getCanonicalName();
            MBeanInfo info = JMX.getMBeanInfo(name);
            for (MBeanAttributeInfo attribute : info.getAttributes()) {
                facts.put(mbean + " type of " + attribute.getName(), attribute.getType());
                describe(mbean + "/" + attribute.getName(), JMX.getAttribute(name, attribute.getName()), facts);
            }
            for (MBeanOperationInfo operation : info.getOperations()) {
                StringJoiner parameters = new StringJoiner(",", "(", ")");
                for (MBeanParameterInfo parameter : operation.getSignature()) parameters.add(parameter.getType());
                facts.put(mbean + " " + operation.getName() + parameters, operation.getReturnType());
            }
        }
        Notification first = NOTIFIED.take();
        describe(first.getType(), first.getUserData(), facts);
        return facts;
    }

    static void describe(String path, Object value, Map<String, Object> facts) {
        if (value instanceof CompositeData) {
            CompositeData data = (CompositeData) value;
            for (String key : data.getCompositeType().keySet()) describe(path + "/" + key, data.get(key), facts);
        } else if (value instanceof Object[]) {
            Object[] items = (Object[]) value;
            for (int i = 0; i < items.length; i++) describe(path + "/" + i, items[i], facts);
        } else {
            facts.put(path, value);
        }
    }

    static Object obey(String[] words) throws Exception {
        switch (words[0]) {
            case "down": return down = true;
            case "up": return down = false;
            case "runs": return runs;
            case "running": return BreakerRegistry.global().isAgentRunning();
            case "snapshot": return snapshot(words[1]);
            case "force": BreakerRegistry.global().find(words[1]).get().forceOpen(); return snapshot(words[1]);
            case "heard": return HEARD.take();
            case "by-hand": return byHand();
            case "invoke": return JMX.invoke(new ObjectName("dev.retrofuse:" + words[1]), words[2], null, null);
            case "get": return JMX.getAttribute(new ObjectName("dev.retrofuse:" + words[1]), words[2]);
            case "registered": return JMX.isRegistered(new ObjectName("dev.retrofuse:" + words[1]));
            case "listen":
                BreakerRegistry.global().addListener((name, from, to, cause) -> HEARD.add(name + " " + from + " " + to));
                JMX.addNotificationListener(new ObjectName("dev.retrofuse:type=CircuitBreaker,name=pricing"),
                        (notification, handback) -> NOTIFIED.add(notification), null, null);
                return "listening";
            case "mbeans":
                StringJoiner line = new StringJoiner("\t");
                mbeans().forEach((path, value) -> line.add(path + " = " + String.valueOf(value).replaceAll("\\s", " ")));
                return line;
            default: return call(words[0], words[1]);
        }
    }

    public static void main(String[] arguments) throws Exception {
        for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
            System.out.println(obey(in.nextLine().split(" ")));
        }
    }
}
