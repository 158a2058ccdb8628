package secretive;

import java.util.function.Supplier;

public class Prices implements Supplier<String> {
    public String get() { return "price"; }
}
