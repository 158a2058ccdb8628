package dev.retrofuse.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A {@code value} of one of the app's own types is whole, or the agent and {@code check} both refuse it. */
class ValuesIT {
    private static final String REFUSED = "refused";

    private static final String TYPES = """
            static class Bean { String name; int size = 3; void setName(String name) { this.name = "set " + name; } }
            static class Pair { final String left, right; Pair(String right, String left) { this.left = right; this.right = left; } }
            static class Tagged { final String id; final List<String> tags = new ArrayList<>(); Tagged(String id) { this.id = id; } }
            static class Heir extends Tagged { final int rank; Heir(int rank, String id) { super(id); this.rank = rank; } }
            static class Loud { final String word, upper; Loud(String word) { this.word = word; upper = word.toUpperCase(); } }
            static class Cents { final long sum; final Set<String> notes = new HashSet<>(); Cents(long sum) { this.sum = sum * 100; } }
            static class Entity { String id; List<String> rows; protected Entity() {} public Entity(String id) { this.id = id; rows = new ArrayList<>(); } }
            static class Strict { final String id; final List<String> rows; Strict(String id, List<String> rows) { this.id = Objects.requireNonNull(id); this.rows = List.copyOf(rows); } }
            static class Guarded {
                final String id; final int size;
                Guarded(String id, int size) {
                    if (id == null || id.isEmpty()) throw new IllegalArgumentException();
                    if (size <= 0) throw new IllegalArgumentException();
                    this.id = id; this.size = size;
                }
            }
            static class Built {
                final String id, tier;
                private Built(Builder from) { id = from.id; tier = from.tier; }
                static class Builder { String id, tier = "basic"; Builder id(String id) { this.id = id; return this; } Built build() { return new Built(this); } }
            }
            record Line(String sku, int count, Optional<String> note) {}
            static class Box<T> { final T item; Box(T item) { this.item = item; } }
            static class Fixed { final int size = 5; }
            static class Weight { int grams; String text; Weight() { this(1); } Weight(int grams) { this.grams = grams; text = grams + "g"; } }
            static class Length { int mm; String text = "none"; Length() {} Length(int mm) { this.mm = mm; text = mm + "mm"; } void setMm(int mm) { this.mm = mm; } }
            static class Square { int side = 2, area = side * side; String note; }
            static class Titled { String name = "x", title = title(); String title() { return "Dr " + name; } }
            static class Copied { String a, b, kind = getClass().getSimpleName(); Copied() {} Copied(Copied from) { a = from.a; b = from.b; } }
            static class Team { final List<String> all = new ArrayList<>(List.of("boss")); List<String> getMembers() { return all; } }
            static class Limits { final Map<String, Integer> all = new TreeMap<>(Map.of("x", 1)); Map<String, Integer> getCaps() { return all; } }
            static class Seeded extends ArrayList<String> { Seeded() { add("seed"); } }
            static class Global { static final List<String> ALL = new ArrayList<>(); List<String> getRows() { return ALL; } }
            static class Adding { final List<String> rows = new ArrayList<>(List.of("head")); Adding(List<String> rows) { this.rows.addAll(rows); } }
            class Inner { String id; }
            interface Shape {}
            enum Size { SMALL }
            """;

    /** The type, what is written, and the fields of the result. */
    private static final List<String[]> CASES =
            """
            Bean       | {name: a}            | name=set a size=3
            Pair       | {left: a, right: b}  | left=a right=b
            Pair       | {left: a}            | left=a right=null
            Tagged     | {id: a}              | id=a tags=[]
            Tagged     | {id: a, tags: [b]}   | id=a tags=[b]
            Tagged     | a                    | id=a tags=[]
            Heir       | {id: a, rank: 2}     | rank=2 id=a tags=[]
            Loud       | {word: a}            | word=a upper=A
            Cents      | {sum: 5}             | sum=5 notes=[]
            Entity     | {id: a}              | id=a rows=[]
            Strict     | {id: a}              | id=a rows=[]
            Guarded    | {id: a, size: 1}     | id=a size=1
            Built      | {id: a}              | id=a tier=basic
            Line       | {sku: a}             | sku=a count=0 note=Optional.empty
            Box<Size>  | {item: small}        | item=SMALL
            Weight     | {grams: 7}           | grams=7 text=7g
            Length     | {mm: 7}              | mm=7 text=7mm
            Square     | {note: a}            | side=2 area=4 note=a
            Square     | {side: 3, area: 9}   | side=3 area=9 note=null
            Copied     | {a: z}               | a=z b=null kind=Copied
            Team       | {members: [a]}       | all=[a]
            Limits     | {caps: {y: 2}}       | all={y=2}
            Box<Seeded> | {item: [a]}         | item=[a]
            Global     | {rows: [a]}          | refused when called
            Adding     | {rows: [a]}          | refused when called
            Square     | {side: 3}            | refused
            Titled     | {name: a}            | refused
            Loud       | {}                   | refused
            Strict     | {rows: [a]}          | refused
            Guarded    | {size: 1}            | refused
            Guarded    | {id: a}              | refused
            Line       | {count: 5000000000}  | refused
            Box<Size>  | {item: large}        | refused
            Box<Line>  | {item: {skew: a}}    | refused
            Fixed      | {size: 6}            | refused
            Inner      | {id: a}              | refused
            Shape      | {}                   | refused
            """.lines().map(line -> line.split(" *\\| *")).toList();

    private static final String APP = """
            import java.util.*;

            public class App {
                %s
                %s
                static void print(java.util.function.Supplier<Object> method) throws Exception {
                    try {
                        Object value = method.get();
                        StringJoiner fields = new StringJoiner(" ");
                        for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
                            for (var field : type.getDeclaredFields()) fields.add(field.getName() + "=" + field.get(value));
                        }
                        System.out.println(fields);
                    } catch (IllegalStateException down) {
                        System.out.println("refused");
                    }
                }

                public static void main(String[] none) throws Exception { %s }
            }
            """.formatted(
                    TYPES,
                    each(i -> "static %s m%d() { throw new IllegalStateException(); }".formatted(CASES.get(i)[0], i)),
                    each(i -> "print(App::m%d);".formatted(i)));

    @ParameterizedTest
    @ValueSource(strings = {"-g", "-g:none"})
    void withOrWithoutParameterNames(String debugInformation, @TempDir Path folder) throws Exception {
        Path classes = Sources.compile(folder.resolve("app"), List.of(debugInformation), APP);
        String config =
                "protect:\n" + each(i -> "- {method: App#m%d, fallbacks: [value: %s]}".formatted(i, CASES.get(i)[1]));

        Child app = Jvm.in(folder).classPath(classes).agent(config).run("App").assertSucceeded();
        Child check = Jvm.in(folder).run("-jar", Jvm.AGENT_JAR.toString(), "check", "retrofuse.yaml", "--app", "app");

        assertThat(app.out().lines())
                .containsExactlyElementsOf(CASES.stream()
                        .map(row -> row[2].replace(" when called", ""))
                        .toList());
        assertThat(check.exitStatus()).isEqualTo(1);
        for (int i = 0; i < CASES.size(); i++) {
            String outcome = CASES.get(i)[2];
            String rule = "rule App.m" + i + ":";
            for (Child run : List.of(app, check)) {
                assertThat(run.err().lines().filter(line -> line.contains(rule)))
                        .as(rule)
                        .hasSize(outcome.equals(REFUSED) || (run == app && outcome.startsWith(REFUSED)) ? 1 : 0)
                        .allMatch(line -> line.contains("static factory"));
            }
        }
    }

    private static String each(IntFunction<String> line) {
        return IntStream.range(0, CASES.size()).mapToObj(line).collect(joining("\n"));
    }
}
