package secretive;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.function.Supplier;

public class Main extends ClassLoader {
    static final Main LOADER = new Main();

    @Override
    public InputStream getResourceAsStream(String name) {
        throw new AssertionError("no files here");
    }

    public static void main(String[] arguments) throws Exception {
        define("Base");
        for (String name : new String[] {"Prices", "Rates"}) {
            System.out.println(((Supplier<?>) define(name).getConstructor().newInstance()).get());
        }
        System.in.read();
    }

    static Class<?> define(String name) throws Exception {
        byte[] bytes = Files.readAllBytes(Paths.get(name + ".bin"));
        return LOADER.defineClass("secretive." + name, bytes, 0, bytes.length);
    }
}
