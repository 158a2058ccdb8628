package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.nio.charset.StandardCharsets;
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
        Object tree = new Grammar(random, wrongValues ? random.nextDouble(0.3) : 0).file();
        String text = json ? json(tree) : yaml(tree);
        byte[] content = damaged ? damage(text) : text.getBytes(UTF_8);
        try {
            Verdict verdict = Verdict.on(json ? "json" : "yaml", content);
            if (!wrongValues && !damaged && !verdict.isModel()) {
                throw new AssertionError("refused a valid config: " + verdict);
            }
            return verdict.isModel();
        } catch (RuntimeException | Error fault) {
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
