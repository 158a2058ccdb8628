package odd;

import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

public class Main extends ClassLoader {
    /** Its class file is deleted before the app runs. */
    static class Absent {}

    static class Partial {
        Absent optional;

        int divide(int by) { return 6 / by; }
        Absent integrate(Absent with) { return with; }
        private int spare() { return -2; }
    }

    static class Stored implements Serializable {
        int dividend = 6;

        int divide(int by) { return dividend / by; }
    }

    public static void main(String[] arguments) throws Exception {
        for (String name : new String[] {"Java1", "Java4", "Java6", "Huge"}) {
            divideWith(Class.forName("odd." + name));
        }
        // A loader may leave it to the JVM to find a class's name.
        byte[] nameless = Files.readAllBytes(Paths.get("nameless.bin"));
        divideWith(new Main().defineClass(null, nameless, 0, nameless.length));
        show("Partial", () -> new Partial().divide(0));
        show("Stored", () -> new Stored().divide(0));

        Class<?> type = Stored.class;
        Stream.<Object[]>of(type.getDeclaredMethods(), type.getDeclaredFields(), type.getDeclaredConstructors(), type.getInterfaces())
                .flatMap(Stream::of).map(String::valueOf).sorted().forEach(System.out::println);
        System.out.println(ObjectStreamClass.lookup(type).getSerialVersionUID());
    }

    private static void divideWith(Class<?> type) throws Exception {
        Method divide = type.getMethod("divide", int.class);
        System.out.println(divide.invoke(null, 2));
        show(type.getSimpleName(), () -> divide.invoke(null, 0));
    }

    private static void show(String what, Callable<Object> call) {
        try {
            System.err.println("seen " + what + " " + call.call());
        } catch (Exception e) {
            System.err.println("seen " + what + " failed");
        }
    }
}
