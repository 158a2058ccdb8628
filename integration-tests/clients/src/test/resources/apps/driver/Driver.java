package driver;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Runs the app whose class it is given. It answers each of the test's commands, a line on stdin, with one line. */
public class Driver {
    private static final MBeanServer JMX = ManagementFactory.getPlatformMBeanServer();
    private static final Map<Integer, Caller> CALLERS = new HashMap<>();
    private static String app;

    public static void main(String[] arguments) throws Exception {
        app = arguments[0];
        PrintStream answers = System.out;
        System.setOut(System.err);
        answers.print("ready\n");
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
        try {
            for (String command; (command = commands.readLine()) != null; ) {
                answers.println(answer(command.split(" ", 3)).replace('\n', ' ').replace('\r', ' '));
            }
        } catch (Throwable e) {
            e.printStackTrace();
        }
        // The libraries' threads would keep the JVM alive.
        Runtime.getRuntime().halt(0);
    }

    private static String answer(String[] words) throws Exception {
        switch (words[0]) {
            case "call":
                return caller(words[2]).call(words[1]);
            case "start":
                caller(words[2]).start(words[1]);
                return "done";
            case "stop":
                return String.valueOf(caller(words[1]).stop());
            case "outcome":
                return caller(words[1]).lastOutcome;
            case "rejection":
                return caller(words[1]).lastRejection;
            case "reload":
                return String.valueOf(JMX.invoke(new ObjectName("dev.retrofuse:type=Agent"), "reload", null, null));
            case "operate":
                return operate(words[1], words[2]);
            case "mbeans":
                return mbeans();
            default:
                throw new IllegalArgumentException(words[0]);
        }
    }

    private static Caller caller(String port) throws Exception {
        Integer number = Integer.valueOf(port);
        if (!CALLERS.containsKey(number)) {
            CALLERS.put(number, new Caller(Class.forName(app).getConstructor(int.class).newInstance(number)));
        }
        return CALLERS.get(number);
    }

    private static String operate(String operation, String breaker) throws Exception {
        for (ObjectName name : JMX.queryNames(new ObjectName("dev.retrofuse:*"), null)) {
            String label = name.getKeyProperty("name");
            if (breaker.equals(label) || ObjectName.quote(breaker).equals(label)) {
                if (Arrays.stream(JMX.getMBeanInfo(name).getOperations()).anyMatch(o -> o.getName().equals(operation))) {
                    JMX.invoke(name, operation, null, null);
                    return "done";
                }
            }
        }
        return "no breaker " + breaker + " with the operation " + operation;
    }

    private static String mbeans() throws Exception {
        StringBuilder text = new StringBuilder();
        for (ObjectName name : JMX.queryNames(new ObjectName("dev.retrofuse:*"), null)) {
            text.append(name);
            for (MBeanAttributeInfo attribute : JMX.getMBeanInfo(name).getAttributes()) {
                text.append(Arrays.deepToString(new Object[] {JMX.getAttribute(name, attribute.getName())}));
            }
        }
        return text.toString();
    }
}
