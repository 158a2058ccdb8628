package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Feeds the parser valid configs, configs with wrong values, and configs with damaged text. Takes a seed and a count. */
final class Fuzzer {
    private final Random random;

    private Fuzzer(long seed) {
        random = new Random(seed);
    }

    public static void main(String[] arguments) {
        Fuzzer fuzzer = new Fuzzer(Long.parseLong(arguments[0]));
        int inputs = Integer.parseInt(arguments[1]);
        long models = IntStream.range(0, inputs).filter(fuzzer::tryOne).count();
        System.out.println(inputs + " inputs: " + models + " models, " + (inputs - models) + " located errors");
    }

    private boolean tryOne(int number) {
        boolean wrongValues = random.nextInt(3) == 0;
        boolean damaged = !wrongValues && random.nextInt(10) > 0;
        boolean json = random.nextInt(3) == 0;
        Grammar grammar = new Grammar(random, wrongValues ? random.nextDouble(0.3) : 0);
        boolean includes = random.nextInt(10) == 0;
        Object tree = includes ? grammar.fileThatIncludes("base1.yaml", "base2.json") : grammar.file();
        String text = json ? json(tree) : yaml(tree);
        byte[] content = damaged ? damage(text) : text.getBytes(UTF_8);
        try {
            if (includes) {
                String base = yaml(grammar.file());
                Files.write(
                        Path.of("base1.yaml"), damaged && random.nextBoolean() ? damage(base) : base.getBytes(UTF_8));
                Files.write(
                        Path.of("base2.json"),
                        json(grammar.fileThatIncludes("base1.yaml")).getBytes(UTF_8));
                Files.write(Path.of(json ? "fuzz.json" : "fuzz.yaml"), content);
            }
            Verdict verdict = Verdict.withReadingBack(json ? "json" : "yaml", content);
            if (!wrongValues && !damaged && !verdict.isModel()) {
                throw new AssertionError("refused a valid config: " + verdict);
            }
            return verdict.isModel();
        } catch (IOException | RuntimeException | Error fault) {
            throw new AssertionError("input " + number + ":\n" + new String(content, UTF_8), fault);
        }
    }

    private byte[] damage(String valid) {
        StringBuilder text = new StringBuilder(valid);
        for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
            int from = random.nextInt(text.length() + 1);
            int to = Math.min(text.length(), from + random.nextInt(40));
            String fragment = Grammar.FRAGMENTS.get(random.nextInt(Grammar.FRAGMENTS.size()));
            switch (random.nextInt(8)) {
                case 0 -> text.delete(from, to);
                case 1 -> text.insert(random.nextInt(text.length() + 1), text.substring(from, to));
                case 2 -> text.replace(from, text.length(), fragment);
                case 3 -> text.insert(from, fragment.repeat(random.nextInt(300)));
                default -> text.insert(from, fragment);
            }
        }
        byte[] bytes = text.toString().getBytes(random.nextInt(20) == 0 ? StandardCharsets.UTF_16 : UTF_8);
        if (bytes.length > 0 && random.nextInt(10) == 0) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
        return bytes;
    }

    private String yaml(Object tree) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(List.of(DumperOptions.FlowStyle.values()).get(random.nextInt(3)));
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        return new Yaml(options).dump(tree);
    }

    private static String json(Object tree) {
        if (tree instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> json(entry.getKey().toString()) + ": " + json(entry.getValue()))
                    .collect(Collectors.joining(",\n", "{", "}"));
        }
        if (tree instanceof List<?> list) {
            return list.stream().map(Fuzzer::json).collect(Collectors.joining(", ", "[", "]"));
        }
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(tree.toString())) + '"';
    }
}
