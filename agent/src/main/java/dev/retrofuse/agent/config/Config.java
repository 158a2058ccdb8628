package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.syntax.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A whole config, checked and with its defaults filled in. */
public final class Config {
    static final SettingGroup SETTINGS = new SettingGroup(
            "file",
            "at the top level",
            "Circuit breakers and fallback chains for an existing Java app. Keys may also be camelCase or snake_case.");

    static final Setting<String> INCLUDE = SETTINGS.optional(
            "include",
            TEXT.orList(),
            "Files to build on, relative to this one. A later one overrides an earlier one, and this file overrides them all.");
    private static final Setting<Mode> MODE = SETTINGS.withDefault(
            "mode",
            Scalars.word("mode", Mode.class),
            "enforce",
            "enforce acts on calls, observe only counts them, and off leaves them alone.");
    private static final Setting<String> FALLBACK_CLASSPATH = SETTINGS.optional(
            "fallback-classpath", TEXT.orList(), "Jars or folders of fallback classes, relative to this file.");
    private static final Setting<Node> DEFAULTS = SETTINGS.optional(
            "defaults", BreakerKeys.SETTINGS.asType(), "Settings for each rule's breaker that does not set them.");
    private static final Setting<Node> BREAKERS = SETTINGS.optional(
            "breakers", BreakerKeys.SETTINGS.within("breakers"), "Breakers by name, for rules and fallbacks to use.");
    static final Setting<Node> PROTECT = SETTINGS.optional(
            "protect",
            RuleKeys.SETTINGS.asType().orListButNotNull("has no rules; write \"protect: []\" if that is meant"),
            "The rules. Where several match a method, the first has it.");
    private static final Setting<Node> HTTP =
            SETTINGS.optional("http", HttpSpec.SETTINGS.asType(), "Serves a dashboard, /status and /metrics.");
    private static final Setting<Node> FLEET =
            SETTINGS.optional("fleet", FleetSpec.SETTINGS.asType(), "Shares breakers with other JVMs.");
    private static final Setting<Telemetry> TELEMETRY = SETTINGS.optional(
            "telemetry",
            Scalars.word("telemetry", Telemetry.class).orList(),
            "The app's own libraries that get the agent's metrics and, for opentelemetry, its span attributes.");
    private static final Setting<String> SCHEMA =
            SETTINGS.optional("$schema", TEXT, "Where an editor finds this schema. The agent ignores it.");

    /** Absolute paths. Those of a file come before those of the files that it overrides. */
    public final List<Path> fallbackClasspath = new ArrayList<>();

    /** The declared breakers, then the own ones of rules and fallbacks. */
    public final List<BreakerSpec> breakers;

    /** If several rules match a method, the first one protects it. */
    public final List<RuleSpec> rules;

    /** Null unless the config asks for the HTTP endpoint. */
    public final @Nullable HttpSpec http;

    /** Null unless the config joins a fleet. */
    public final @Nullable FleetSpec fleet;

    public final Set<Telemetry> telemetry = new TreeSet<>();

    /** What is accepted, but probably does not do what its author meant. Each starts with its file and line. */
    public final List<String> warnings;

    /** Whether a value may come from another place than where it applies: from an included file, or from defaults. */
    public final boolean isLayered;

    private final Node modeInForce;
    private final Location telemetryLocation;
    private final List<Node> classpathInForce = new ArrayList<>();
    private final @Nullable Section httpSection;
    private final @Nullable Section fleetSection;

    Config(Layers layers) {
        Section withMode = layers.lastWith(MODE);
        Mode mode = withMode.get(MODE);
        modeInForce = withMode.has(MODE)
                ? Node.of(withMode.locationOf(MODE), String.valueOf(withMode.effective.get(MODE.name)))
                : Node.of(Location.DEFAULT, mode);
        isLayered = layers.files.size() > 1 || layers.lastWith(DEFAULTS).has(DEFAULTS);

        BreakerNames names = new BreakerNames(layers.sections(DEFAULTS, BreakerKeys.SETTINGS), layers.errors);
        for (Section file : layers.files) {
            file.find(SCHEMA);
            List<Telemetry> listed = file.list(TELEMETRY);
            if (file.has(TELEMETRY)) {
                telemetry.clear();
                telemetry.addAll(listed);
            }
            readClasspath(file, layers.files.size() > 1);
            file.read(BREAKERS, declared -> names.declare(declared, file));
        }
        layers.lastWith(PROTECT).require(PROTECT, "[{method: com.acme.PriceClient#fetch}]");
        rules = RuleList.read(layers, mode, names);
        breakers = names.breakersFor(rules);
        warnings = names.warnings;

        telemetryLocation = layers.lastWith(TELEMETRY).locationOf(TELEMETRY);
        httpSection = layers.merged(HTTP, HttpSpec.SETTINGS);
        http = httpSection == null ? null : new HttpSpec(httpSection);
        fleetSection = layers.merged(FLEET, FleetSpec.SETTINGS);
        fleet = fleetSection == null ? null : new FleetSpec(fleetSection);
    }

    /** The settings in force, as one file that would give the same, but with no secret among them. */
    public Node describe() {
        Location nowhere = Location.DEFAULT;
        List<Node.Entry> settings = new ArrayList<>();
        settings.add(new Node.Entry(MODE.name, modeInForce));
        if (!classpathInForce.isEmpty()) {
            settings.add(new Node.Entry(FALLBACK_CLASSPATH.name, classpath()));
        }
        List<Node.Entry> byName = breakers.stream()
                .map(breaker -> new Node.Entry(breaker.name, breaker.describe()))
                .collect(Collectors.toList());
        settings.add(new Node.Entry(BREAKERS.name, Node.mapping(nowhere, byName)));
        List<Node> inOrder = rules.stream().map(rule -> rule.section.describe()).collect(Collectors.toList());
        settings.add(new Node.Entry(PROTECT.name, Node.list(nowhere, inOrder)));
        if (httpSection != null) {
            settings.add(new Node.Entry(HTTP.name, httpSection.describe()));
        }
        if (fleetSection != null) {
            settings.add(new Node.Entry(FLEET.name, fleetSection.describe()));
        }
        if (!telemetry.isEmpty()) {
            List<Node> names = telemetry.stream()
                    .map(each -> Node.of(telemetryLocation, each.name().toLowerCase(Locale.ROOT)))
                    .collect(Collectors.toList());
            settings.add(new Node.Entry(TELEMETRY.name, Node.list(telemetryLocation, names)));
        }
        return Node.mapping(nowhere, settings);
    }

    private Node classpath() {
        return classpathInForce.size() == 1 ? classpathInForce.get(0) : Node.list(Location.DEFAULT, classpathInForce);
    }

    private void readClasspath(Section file, boolean isOneOfSeveral) {
        List<Node> shown = new ArrayList<>();
        fallbackClasspath.addAll(0, file.parseItems(FALLBACK_CLASSPATH, node -> {
            Path entry = Layers.resolve(node).toAbsolutePath().normalize();
            shown.add(Node.of(node.location, entry));
            return entry;
        }));
        Node written = file.node(FALLBACK_CLASSPATH);
        if (written != null && !shown.isEmpty()) {
            // Paths that are relative to different files cannot stand in one list.
            classpathInForce.addAll(0, isOneOfSeveral ? shown : Collections.singletonList(written));
        }
    }
}
