package secretive;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.function.Supplier;

public class Main extends ClassLoader {
    static Supplier<?> prices;

    @Override
    public InputStream getResourceAsStream(String name) {
        throw new AssertionError("no files here");
    }

    public static void main(String[] arguments) throws Exception {
        byte[] bytes = Files.readAllBytes(Paths.get("prices.bin"));
        prices = (Supplier<?>) new Main().defineClass("secretive.Prices", bytes, 0, bytes.length).getConstructor().newInstance();
        System.out.println(prices.get());
        System.in.read();
    }
}
