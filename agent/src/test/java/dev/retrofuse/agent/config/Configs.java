package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retrofuse.agent.config.syntax.Variables;
import java.nio.file.Path;
import java.util.Map;

/** Reads configs that are written in a test. */
final class Configs {
    private static final Map<String, String> VARIABLES = Map.of("LIMIT", "9", "app.type", "com.acme.Prices");

    private Configs() {}

    static Config read(String yaml) throws ConfigException {
        return read("retrofuse.yaml", yaml.getBytes(UTF_8));
    }

    static Config read(String fileName, byte[] content) throws ConfigException {
        return new ConfigFile(Path.of(fileName), content).parse(new Variables(VARIABLES::get));
    }

    static String errors(String yaml) {
        return errors("retrofuse.yaml", yaml.getBytes(UTF_8));
    }

    static String errors(String fileName, byte[] content) {
        Throwable thrown = catchThrowable(() -> read(fileName, content));
        assertThat(thrown).isInstanceOf(ConfigException.class);
        return thrown.getMessage();
    }
}
