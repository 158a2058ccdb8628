package libraries;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.Arrays;
import java.util.TreeSet;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.ExceptionMethod;
import net.bytebuddy.matcher.ElementMatchers;
import org.slf4j.LoggerFactory;
import org.yaml.snakeyaml.Yaml;

public class Main {
    public static class Quote {
        public int amount;
    }

    public interface Prices {
        Quote fetch();
    }

    public static void main(String[] arguments) throws Exception {
        Prices generated = new ByteBuddy().subclass(Prices.class)
                .method(ElementMatchers.named("fetch")).intercept(ExceptionMethod.throwing(IllegalStateException.class))
                .make().load(Main.class.getClassLoader()).getLoaded().getConstructor().newInstance();
        try {
            System.err.println("seen " + new ObjectMapper().writeValueAsString(generated.fetch()));
        } catch (IllegalStateException down) {
            System.err.println("seen the outage");
        }
        LoggerFactory.getLogger("app").debug("Jackson {} read {}", new ObjectMapper().version(), new Yaml().load("[1, 2]"));
        System.out.println(Arrays.toString(new File("dump").list((folder, name) -> !name.contains("libraries"))));
        // Some of the JDK's own properties appear when it first needs them.
        TreeSet<String> properties = new TreeSet<>(System.getProperties().stringPropertyNames());
        properties.removeIf(name -> name.matches("(sun|jdk|user)\\..*"));
        System.out.println(properties);
    }
}
