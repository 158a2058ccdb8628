package secretive;

import java.util.function.Supplier;

public class Rates extends Base implements Supplier<String> {
    public String get() { return "rate"; }
}
