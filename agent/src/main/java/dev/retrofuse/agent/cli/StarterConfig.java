package dev.retrofuse.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retrofuse.agent.config.Config;
import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.config.ConfigFile;
import dev.retrofuse.agent.jvm.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.bytebuddy.jar.asm.Type;

/** What {@code suggest} prints. It tries its own draft on the app, and comments out any rule that does not fit. */
final class StarterConfig {
    private static final List<String> HEADER = Arrays.asList(
            "# A starter config for Retrofuse. Each breaker is on auto, so there are no numbers to choose.",
            "# In observe mode every call runs as it did before, and status shows what auto would have done:",
            "#",
            "#   java -javaagent:retrofuse-agent.jar=retrofuse.yaml -jar app.jar",
            "#   java -jar retrofuse-agent.jar status PID",
            "#",
            "# To protect the app, write \"mode: enforce\". The running app follows this file.",
            "mode: observe",
            "");

    private static final String ON_AUTO = "  breaker: auto";

    /** Where the packaging does not say which classes are the app's own, all but these are taken to be. */
    private static final Pattern WELL_KNOWN =
            Pattern.compile("(javax|jakarta|feign|okhttp3|okio|retrofit2|reactor|redis"
                    + "|kotlin|scala|oracle|ch\\.qos|software\\.amazon|io\\.(netty|grpc|lettuce|micrometer|vertx)"
                    + "|com\\.(sun|google|fasterxml|zaxxer|mysql|amazonaws|microsoft)"
                    + "|org\\.(apache|springframework|eclipse|hibernate|jboss|glassfish|postgresql|mariadb|h2))\\.");

    private final App app;
    private final List<Suggestion> suggestions = new ArrayList<>();
    private final Set<String> ruleNames = new HashSet<>();

    StarterConfig(App app) {
        this.app = app;
    }

    String write() throws IOException, ConfigException {
        List<OwnClass> own = ownClasses();
        for (Client client : Client.ALL) {
            suggestPreset(client, own);
        }
        for (OwnClass type : own) {
            type.methodsThatCallOut().forEach(method -> suggestMethod(type, method));
        }
        List<Suggestion> active = active();
        List<Findings> findings = new AppCheck(app, parse(text())).run();
        for (int i = 0; i < active.size(); i++) {
            Suggestion suggestion = active.get(i);
            findings.get(i).errors.stream().findFirst().ifPresent(error -> suggestion.disable("Left out: " + error));
        }
        return text();
    }

    /** A fat jar's libraries lie among its own classes, and its own modules among its libraries. Packages tell. */
    private List<OwnClass> ownClasses() throws IOException {
        Set<String> homes = app.landmarks().stream().map(StarterConfig::home).collect(Collectors.toSet());
        List<OwnClass> own = new ArrayList<>();
        for (String className : app.classNames()) {
            boolean isOwn =
                    homes.isEmpty() ? !WELL_KNOWN.matcher(className).lookingAt() : homes.contains(home(className));
            byte[] classFile = isOwn ? app.read(className) : null;
            try {
                if (classFile != null) {
                    own.add(new OwnClass(classFile));
                }
            } catch (RuntimeException notAClassFile) {
                // The JVM could not load it either.
            }
        }
        return own;
    }

    /** The start of the package that names its maker: {@code com.acme}, or {@code org.apache.kafka}. */
    private static String home(String className) {
        List<String> parts = Arrays.asList(className.split("\\.", -1));
        int length =
                className.matches("(org\\.(apache|eclipse|springframework)|(io|com)\\.(github|google))\\..*") ? 3 : 2;
        return String.join(".", parts.subList(0, Math.min(length, parts.size() - 1)));
    }

    private void suggestPreset(Client client, List<OwnClass> own) {
        String caller = own.stream()
                .filter(type -> type.methods.stream().anyMatch(method -> method.calls.containsKey(client)))
                .map(type -> type.name)
                .findFirst()
                .orElse(null);
        if (client.preset == null || (caller == null && !client.isBundledIn(app))) {
            return;
        }
        Suggestion suggestion =
                new Suggestion(caller == null ? "The app has this library." : "Called from " + caller + ".");
        suggestion.rule.add("- preset: " + client.preset);
        suggestion.rule.add(ON_AUTO);
        if (caller == null && !client.usedIfPresent) {
            suggestion.disable("None of its own classes calls it, but another library may.");
        }
        ruleNames.add(client.preset);
        suggestions.add(suggestion);
    }

    private void suggestMethod(OwnClass type, OwnClass.Method method) {
        String call = method.calls.values().iterator().next();
        Suggestion suggestion = new Suggestion("Calls " + call.substring(call.lastIndexOf('.') + 1)
                + ". It counts any exception, from any host: see record-exceptions and key.");
        String parameters =
                method.parameters.stream().map(Type::getClassName).collect(Collectors.joining(", ", "(", ")"));
        suggestion.rule.add("- name: "
                + quoted(unusedName(type.name.substring(type.name.lastIndexOf('.') + 1) + "." + method.name)));
        suggestion.rule.add(
                "  method: " + quoted(type.name + "#" + method.name + (type.isOverloaded(method) ? parameters : "")));
        suggestion.rule.add(ON_AUTO);
        if (method.throwsIoException()) {
            suggestion.rule.add("  reject-with: java.io.IOException");
        }
        String fallback = type.likelyFallbackOf(method);
        if (fallback != null) {
            suggestion.rule.add("  # A likely fallback, to go by its name and signature:");
            suggestion.rule.add("  # fallbacks: [method: " + fallback + "]");
        }
        suggestions.add(suggestion);
    }

    private String unusedName(String wanted) {
        String name = wanted;
        for (int number = 2; !ruleNames.add(name); number++) {
            name = wanted + "-" + number;
        }
        return name;
    }

    private List<Suggestion> active() {
        return suggestions.stream().filter(suggestion -> suggestion.enabled).collect(Collectors.toList());
    }

    private String text() {
        List<String> lines = new ArrayList<>(HEADER);
        if (active().isEmpty()) {
            lines.add("# No call to the network was found. Name a method yourself, in place of the []:");
            lines.add("#   - method: com.acme.PriceClient#fetch");
        }
        lines.add(active().isEmpty() ? "protect: []" : "protect:");
        for (Suggestion suggestion : suggestions) {
            suggestion.comments.forEach(comment -> lines.add("  # " + comment));
            suggestion.rule.forEach(line -> lines.add((suggestion.enabled ? "  " : "  # ") + line));
            lines.add("");
        }
        return lines.stream()
                        .map(Log::oneLine)
                        .collect(Collectors.joining("\n"))
                        .trim() + "\n";
    }

    private static String quoted(String name) {
        return name.matches("[\\w.#$-]+") ? name : "'" + name.replace("'", "''") + "'";
    }

    private static Config parse(String text) throws IOException, ConfigException {
        Path draft = Files.createTempFile("retrofuse", ".yaml");
        try {
            return ConfigFile.read(Files.write(draft, text.getBytes(UTF_8))).parse();
        } finally {
            Files.delete(draft);
        }
    }

    /** One rule, with the reasons for it. */
    private static final class Suggestion {
        final List<String> comments = new ArrayList<>();
        final List<String> rule = new ArrayList<>();
        boolean enabled = true;

        Suggestion(String reason) {
            comments.add(reason);
        }

        void disable(String reason) {
            comments.add(reason);
            enabled = false;
        }
    }
}
