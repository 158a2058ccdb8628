package dev.retrofuse.hosts;

import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ways in which a method comes to belong to a type. */
@UnderAgent
class ShapesIT {
    @SuppressWarnings("DoNotCallSuggester")
    static String down() {
        throw new IllegalStateException("down");
    }

    interface Remote {
        String fetch();
    }

    @Test
    @Given("protect: [{method: TEST.Remote#fetch, retry: {attempts: 2, delay: 1ms}, fallbacks: [value: spare]}]")
    void aJdkProxyAndTheObjectBehindItCountOnce() {
        Remote real = new Remote() {
            @Override
            public String fetch() {
                return down();
            }
        };
        Remote proxy = (Remote) Proxy.newProxyInstance(
                Remote.class.getClassLoader(),
                new Class<?>[] {Remote.class},
                (self, method, arguments) -> real.fetch());

        assertThat(proxy.fetch()).isEqualTo("spare");
        assertThat(summary("Remote.fetch")).isEqualTo("CLOSED 2 failed");
    }

    interface Defaulted {
        default String fetch() {
            return down();
        }

        static String shared() {
            return down();
        }

        private String spare() {
            return "spare";
        }
    }

    @Test
    @Given("""
            protect:
              - {method: TEST.Defaulted#fetch, fallbacks: [method: spare]}
              - {method: TEST.Defaulted#shared, fallbacks: [value: shared]}
            """)
    void anInterfacesOwnMethodsAreCovered() {
        assertThat(new Defaulted() {}.fetch()).isEqualTo("spare");
        assertThat(Defaulted.shared()).isEqualTo("shared");
    }

    interface Store<K, V> {
        V load(K key);
    }

    abstract static class TextStore<V> implements Store<String, V> {}

    static class Counts extends TextStore<Integer> {
        @Override
        public Integer load(String key) {
            return down().length();
        }

        Integer load(int unrelated) {
            return down().length() + unrelated;
        }
    }

    @Test
    @Given("protect: [{method: TEST.Store#load, fallbacks: [value: 3]}]")
    void aGenericOverrideCountsOnceByWhicheverTypeItIsCalled() {
        Store<String, Integer> store = new Counts();

        assertThat(store.load("k")).isEqualTo(3);
        assertThat(new Counts().load("k")).isEqualTo(3);
        assertThatThrownBy(() -> new Counts().load(1)).hasMessage("down");
        assertThat(summary("Store.load")).isEqualTo("CLOSED 2 failed");
    }

    static class Base {
        public String read() {
            return down();
        }
    }

    interface Legible {
        String read();
    }

    interface Document extends Legible {}

    static class Letter extends Base implements Document {}

    @Test
    @Given("protect: [{method: TEST.Legible#read, fallbacks: [value: spare]}]")
    void aMethodInheritedFromAnUnrelatedClassIsCoveredFromTheFirstCall() throws Exception {
        assertThatThrownBy(() -> new Base().read()).hasMessage("down");

        // By name, or the verifier would load it before its ancestor has run.
        Legible letter = Class.forName(ShapesIT.class.getName() + "$Letter")
                .asSubclass(Legible.class)
                .getDeclaredConstructor()
                .newInstance();

        assertThat(letter.read()).isEqualTo("spare");
        assertThatThrownBy(() -> new Base().read()).hasMessage("down");
    }

    static class Parent {
        final List<String> ran = new ArrayList<>();

        String fetch() {
            ran.add("parent");
            return down();
        }

        String save() {
            ran.add("parent");
            return down();
        }
    }

    static class Offspring extends Parent {
        @Override
        String fetch() {
            ran.add("child");
            return super.fetch();
        }

        @Override
        String save() {
            return "child";
        }

        String saveAsParent() {
            return super.save();
        }
    }

    @Test
    @Given("protect: [{method: TEST.Parent#fetch, fallbacks: [value: spare]}]")
    void anOverrideAndItsSuperCallCountOnce() {
        Offspring child = new Offspring();

        assertThat(child.fetch()).isEqualTo("spare");
        assertThat(child.ran).containsExactly("child", "parent");
        assertThat(summary("Parent.fetch")).isEqualTo("CLOSED 1 failed");
    }

    @Test
    @Given("protect: [{method: TEST.Parent#save, retry: {attempts: 2, delay: 1ms}}]")
    void aRetriedSuperCallDoesNotRunTheOverride() {
        Offspring child = new Offspring();

        assertThatThrownBy(child::saveAsParent).hasMessage("down");
        assertThat(child.ran).containsExactly("parent", "parent");
    }

    @Test
    @Given("protect: [{name: parsing, method: java.lang.Integer#parseUnsignedInt(String), fallbacks: [value: -1]}]")
    void aJdkClassThatLoadedBeforeTheAgentIsCovered() {
        assertThat(Integer.parseUnsignedInt("7")).isEqualTo(7);
        assertThat(Integer.parseUnsignedInt("seven")).isEqualTo(-1);
    }

    static class Locked {
        int runs;

        synchronized String fetch() {
            runs += Thread.holdsLock(this) ? 1 : 100;
            return down();
        }
    }

    @Test
    @Given("protect: [{method: TEST.Locked#fetch, retry: {attempts: 2, delay: 1ms}, fallbacks: [value: spare]}]")
    void aSynchronizedMethodKeepsItsLockAndIsWarnedOf() {
        Locked locked = new Locked();

        assertThat(locked.fetch()).isEqualTo("spare");
        assertThat(locked.runs).isEqualTo(2);
        assertThat(Thread.holdsLock(locked)).isFalse();
        assertThat(problems("Locked.fetch")).singleElement().asString().contains("even its rejections queue");
    }
}
