package modular;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.CircuitOpenException;
import java.util.List;
import java.util.function.Supplier;
import modular.hidden.Prices;

public class Main {
    public static void main(String[] arguments) {
        Prices prices = new Prices();
        for (Supplier<Object> call : List.<Supplier<Object>>of(prices::fetch, prices::quote, prices::bare, prices::bare)) {
            try {
                System.err.println("seen " + call.get());
            } catch (CircuitOpenException open) {
                System.err.println("seen " + open.breakerName() + " is open, by an API in a named module: " + open.getClass().getModule().isNamed());
            } catch (IllegalStateException down) {
                System.err.println("seen the outage");
            }
        }
        BreakerRegistry.global().find("once").ifPresent(breaker -> System.err.println("seen " + breaker.state()));

        Module classPath = ClassLoader.getSystemClassLoader().getUnnamedModule();
        for (Module owner : List.of(Main.class.getModule(), Object.class.getModule())) {
            for (Module user : List.of(Main.class.getModule(), classPath)) {
                System.out.println(owner.getPackages().stream().filter(name -> owner.isOpen(name, user)).sorted().toList());
                System.out.println(owner.getPackages().stream().filter(name -> owner.isExported(name, user)).sorted().toList());
            }
        }
    }
}
