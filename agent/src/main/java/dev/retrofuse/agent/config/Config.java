package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;
import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.syntax.Node;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A whole config file, checked and with its defaults filled in. */
public final class Config {
    static final SettingGroup SETTINGS = new SettingGroup(
            "file",
            "at the top level",
            "Circuit breakers and fallback chains for an existing Java app. Keys may also be camelCase or snake_case.");

    private static final Setting<Mode> MODE = SETTINGS.withDefault(
            "mode",
            Scalars.word("mode", Mode.class),
            "enforce",
            "enforce acts on calls, observe only counts them, and off leaves them alone.");
    private static final Setting<String> FALLBACK_CLASSPATH = SETTINGS.optional(
            "fallback-classpath", TEXT.orList(), "Jars or folders of fallback classes, relative to this file.");
    private static final Setting<Node> BREAKERS = SETTINGS.optional(
            "breakers", BreakerSpec.SETTINGS.within("breakers"), "Breakers by name, for rules and fallbacks to use.");
    private static final Setting<Node> PROTECT = SETTINGS.required(
            "protect",
            RuleKeys.SETTINGS.asType().orList(),
            "[{method: com.acme.PriceClient#fetch}]",
            "The rules. Where several match a method, the first has it.");
    private static final Setting<Node> HTTP =
            SETTINGS.optional("http", HttpSpec.SETTINGS.asType(), "Serves a dashboard, /status and /metrics.");
    private static final Setting<Node> FLEET =
            SETTINGS.optional("fleet", FleetSpec.SETTINGS.asType(), "Shares breakers with other JVMs.");

    /** Absolute paths, resolved against the config file's folder. */
    public final List<Path> fallbackClasspath;

    /** The declared breakers, then the default ones of rules and fallbacks. */
    public final List<BreakerSpec> breakers;

    /** In the order of the file. If several rules match a method, the first one protects it. */
    public final List<RuleSpec> rules;

    /** Null unless the file asks for the HTTP endpoint. */
    public final @Nullable HttpSpec http;

    /** Null unless the file joins a fleet. */
    public final @Nullable FleetSpec fleet;

    private final Map<String, Object> effective;

    Config(Section file, Path folder) {
        effective = file.effective;
        Mode mode = file.get(MODE);
        fallbackClasspath = file.list(FALLBACK_CLASSPATH, node -> resolve(folder, node.text()));
        BreakerNames names = new BreakerNames(file.errors);
        file.read(BREAKERS, node -> declareBreakers(file, node, names));
        file.read(PROTECT, Config::refuseNothing);
        rules = RuleList.read(file, PROTECT, mode, names);
        rules.forEach(names::assign);
        breakers = names.all();
        http = file.nested(HTTP, HttpSpec::new);
        fleet = file.nested(FLEET, FleetSpec::new);
    }

    /** The settings in force, as maps, lists and strings in the shape of the file, with no secret among them. */
    public Map<String, Object> effectiveSettings() {
        Map<String, Object> byName = new LinkedHashMap<>();
        breakers.forEach(breaker -> byName.put(breaker.name, breaker.effective));
        Map<String, Object> settings = new LinkedHashMap<>(effective);
        settings.put(BREAKERS.name, byName);
        settings.put(PROTECT.name, rules.stream().map(rule -> rule.effective).collect(Collectors.toList()));
        return settings;
    }

    private static Node declareBreakers(Section file, Node breakers, BreakerNames names) {
        for (Node.Entry entry : breakers.entries()) {
            file.parse(entry.key, entry.value, node -> {
                names.declare(
                        new BreakerSpec(entry.key.trim(), file.child(node, BreakerSpec.SETTINGS)), entry.location);
                return node;
            });
        }
        return breakers;
    }

    private static Node refuseNothing(Node rules) {
        if (rules.isNull()) {
            throw new InvalidValueException("has no rules; write \"protect: []\" if that is meant");
        }
        return rules;
    }

    private static Path resolve(Path folder, String entry) {
        try {
            return folder.resolve(entry).normalize();
        } catch (InvalidPathException e) {
            throw new InvalidValueException(quote(entry) + " is not a file name on this system: " + e.getReason());
        }
    }
}
