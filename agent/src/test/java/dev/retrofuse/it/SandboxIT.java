package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.attribute;
import static dev.retrofuse.testing.Seen.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** A class whose loader would not resolve woven code is left as it is, and its rule says so. */
@UnderAgent
class SandboxIT {
    public static class Plugin implements IntUnaryOperator {
        @Override
        public int applyAsInt(int divisor) {
            return 6 / divisor;
        }
    }

    public static class Script implements IntUnaryOperator {
        @Override
        public int applyAsInt(int divisor) {
            return 8 / divisor;
        }
    }

    @Test
    @Given("protect: [{name: plugin, method: 'TEST.Plugin#applyAsInt', fallbacks: [value: -1]}]")
    void eachLoaderIsJudgedByItself() throws Exception {
        try (Sandbox strict = new Sandbox(name -> name.contains("Retrofuse"));
                Sandbox lenient = new Sandbox(name -> false)) {
            IntUnaryOperator unwoven = strict.make("Plugin");

            assertThat(unwoven.applyAsInt(2)).isEqualTo(3);
            assertThatThrownBy(() -> unwoven.applyAsInt(0)).isInstanceOf(ArithmeticException.class);
            assertThat(attribute("type=Rule,name=plugin", "Status")).isEqualTo("FAILED");
            assertThat(problems("plugin"))
                    .singleElement()
                    .asString()
                    .contains("Plugin#applyAsInt(int) cannot be woven", "SandboxIT$Sandbox, refuses java.lang.");

            assertThat(lenient.make("Plugin").applyAsInt(0)).isEqualTo(-1);
        }
    }

    @Test
    @Given("protect: [{name: script, method: 'TEST.Script#applyAsInt', fallbacks: [value: -1]}]")
    void theJdkClassesThatWovenCodeNamesCountToo() throws Exception {
        try (Sandbox withoutBoxing = new Sandbox("java.lang.Integer"::equals)) {
            IntUnaryOperator unwoven = withoutBoxing.make("Script");

            assertThatThrownBy(() -> unwoven.applyAsInt(0)).isInstanceOf(ArithmeticException.class);
            assertThat(problems("script")).singleElement().asString().contains("refuses java.lang.Integer");
        }
    }

    private static final class Sandbox extends URLClassLoader {
        private final Predicate<String> forbidden;

        Sandbox(Predicate<String> forbidden) {
            super(
                    new URL[] {
                        SandboxIT.class.getProtectionDomain().getCodeSource().getLocation()
                    },
                    null);
            this.forbidden = forbidden;
        }

        IntUnaryOperator make(String simpleName) throws ReflectiveOperationException {
            return (IntUnaryOperator) loadClass(SandboxIT.class.getName() + "$" + simpleName)
                    .getConstructor()
                    .newInstance();
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (forbidden.test(name)) {
                throw new SecurityException(name + " is not allowed");
            }
            return super.loadClass(name, resolve);
        }
    }
}
