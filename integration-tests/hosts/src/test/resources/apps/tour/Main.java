package tour;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import javax.management.ObjectName;

/** Calls a method of each shape, in health and then in an outage. It returns from main, so no thread may linger. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        Shapes.Remote proxy = (Shapes.Remote) Proxy.newProxyInstance(
                Main.class.getClassLoader(), new Class<?>[] {Shapes.Remote.class}, (self, method, given) -> Shapes.answer());
        Shapes.Source<String> source = new Shapes.ByName();
        List<Callable<Object>> calls = Arrays.asList(
                () -> new Shapes.Plain().fetch(),
                () -> proxy.fetch(),
                () -> new Shapes.Defaulted() {}.fetch(),
                () -> source.fetch("key"),
                () -> new Shapes.Heir().fetch(),
                () -> new Shapes.Ancestor().fetch(),
                () -> new Shapes.Slow().fetch(),
                () -> new Shapes.Async().fetch().get(),
                () -> URI.create(Shapes.down ? "not a URI" : "up"));
        System.out.println(answers(calls));
        Shapes.down = true;
        System.err.println("seen " + answers(calls));
        if (arguments.length > 0) {
            Jmx.show();
        }
    }

    private static List<Object> answers(List<Callable<Object>> calls) {
        List<Object> answers = new ArrayList<>();
        for (Callable<Object> call : calls) {
            try {
                answers.add(call.call());
            } catch (Exception e) {
                answers.add("failed");
            }
        }
        return answers;
    }

    static class Jmx {
        static void show() throws Exception {
            ObjectName rules = new ObjectName("dev.retrofuse:type=Rule,*");
            System.err.println("seen " + ManagementFactory.getPlatformMBeanServer().queryNames(rules, null).size() + " rules in JMX");
        }
    }
}
