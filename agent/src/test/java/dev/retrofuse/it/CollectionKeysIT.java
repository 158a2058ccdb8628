package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.UnderAgent;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** Keys with the same contents share a result only if there is no more to them. */
@UnderAgent
@SuppressWarnings("serial")
class CollectionKeysIT {
    static class Filter extends HashMap<String, String> {
        String owner;

        Filter(String owner) {
            this.owner = owner;
            put("state", "open");
        }
    }

    static final class StrictFilter extends Filter {
        StrictFilter(String owner) {
            super(owner);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof StrictFilter filter && owner.equals(filter.owner) && super.equals(other);
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    static final class Page extends AbstractList<String> {
        final int number;

        Page(int number) {
            this.number = number;
        }

        @Override
        public String get(int index) {
            return "a";
        }

        @Override
        public int size() {
            return 1;
        }
    }

    private int runs;

    int find(Object key) {
        return ++runs;
    }

    /** Each is a key that has not been seen, and one that is made in the same way finds its result. */
    private void eachIsItsOwnKey(Callable<?>... keys) throws Exception {
        for (Callable<?> key : keys) {
            int next = runs + 1;
            assertThat(List.of(find(key.call()), find(key.call())))
                    .as("%s", key.call())
                    .containsOnly(next);
        }
        assertThat(Seen.problems("find")).isEmpty();
    }

    @Test
    @Given("protect: [{name: find, method: TEST#find, idempotency: {key: args}}]")
    void anAppsCollectionKeepsItsFieldsAndItsEquals() throws Exception {
        eachIsItsOwnKey(
                () -> Map.of("state", "open"),
                () -> new Filter("ann"),
                () -> new Filter("bob"),
                () -> new StrictFilter("ann"),
                () -> new StrictFilter("bob"),
                () -> List.of(new Page(1)),
                () -> List.of(new Page(2)));

        for (Filter reused : List.of(new Filter("cy"), new StrictFilter("cy"))) {
            int first = find(reused);
            reused.owner = "di";
            assertThat(find(reused)).isEqualTo(first + 1);
        }
    }

    @Test
    @SuppressWarnings("ArrayAsKeyOfSetOrMap") // Such a key is what is being tested.
    void theJdksTypesStayApartWhereTheAppCanTellThemApart() throws Exception {
        eachIsItsOwnKey(
                () -> List.of(1),
                () -> new int[] {1},
                () -> new ArrayDeque<>(List.of(1)),
                () -> new byte[] {1},
                () -> ByteBuffer.wrap(new byte[] {1}),
                () -> "file:/a",
                () -> URI.create("file:/a").toURL(),
                () -> Set.of(new int[] {1}),
                () -> new HashSet<>(List.of(new int[] {1}, new int[] {1})),
                () -> new TreeMap<>(),
                () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
                () -> {
                    Properties defaults = new Properties();
                    defaults.setProperty("user", "ann");
                    return new Properties(defaults);
                });

        assertThat(find(new ArrayList<>(List.of(1)))).isEqualTo(find(List.of(1)));
        assertThat(find(new HashSet<>(Set.of(1, 2)))).isEqualTo(find(Set.of(2, 1)));
    }

    @Test
    void aLongKeyIsKeptAsItsDigest() throws Exception {
        String text = "x".repeat(513);
        byte[] bytes = text.getBytes(StandardCharsets.UTF_16BE);
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(bytes);
        eachIsItsOwnKey(
                () -> "x".repeat(513),
                () -> text + '\ud800',
                () -> text + '\ud801',
                bytes::clone,
                digest::clone,
                () -> HexFormat.of().formatHex(digest));

        WeakReference<String> used = useAsKey("y".repeat(513));
        System.gc();
        assertThat(used.get()).isNull();
    }

    private WeakReference<String> useAsKey(String text) {
        find(Map.of("body", Optional.of(text)));
        return new WeakReference<>(text);
    }
}
