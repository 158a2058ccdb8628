package dev.retrofuse.agent.cli;

import dev.retrofuse.agent.config.Config;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** Writes the settings in force as one would in a config, where {@code 5} and {@code off} need no quotes. */
final class SettingsYaml {
    private SettingsYaml() {}

    static String of(Config config) {
        DumperOptions style = new DumperOptions();
        style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        style.setDereferenceAliases(true);
        style.setSplitLines(false);
        Representer representer = new Representer(style);
        representer.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        Resolver allTextButNull = new Resolver() {
            @Override
            protected void addImplicitResolvers() {
                addImplicitResolver(Tag.NULL, NULL, "~nN\0");
                addImplicitResolver(Tag.NULL, EMPTY, null);
            }
        };
        LoaderOptions unused = new LoaderOptions();
        return new Yaml(new SafeConstructor(unused), representer, style, unused, allTextButNull)
                .dump(config.effectiveSettings());
    }
}
