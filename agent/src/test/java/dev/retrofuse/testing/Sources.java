package dev.retrofuse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Compiles a small app that is written inside a test. */
public final class Sources {
    private static final Pattern TYPE =
            Pattern.compile("(?m)^(?:public |final |abstract )*(?:class|interface|enum) (\\w+)");

    private Sources() {}

    /** Compiles for Java 8, against the API jar, and returns the folder of class files. */
    public static Path compile(Path output, String... sources) throws IOException {
        return compile(output, List.of("--release", "8", "-cp", Jvm.API_JAR + File.pathSeparator + output), sources);
    }

    public static Path compile(Path output, List<String> options, String... sources) throws IOException {
        Path folder = Files.createTempDirectory(Files.createDirectories(output).getParent(), "sources");
        List<String> arguments = new ArrayList<>(List.of("-d", output.toString(), "-encoding", "UTF-8", "-proc:none"));
        arguments.addAll(options);
        for (String source : sources) {
            Matcher type = TYPE.matcher(source);
            Path file = Files.createTempDirectory(folder, "file")
                    .resolve((type.find() ? type.group(1) : "module-info") + ".java");
            arguments.add(Files.writeString(file, source).toString());
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status = compiler.run(null, messages, messages, arguments.toArray(String[]::new));
        assertThat(status).as(() -> messages.toString(UTF_8)).isZero();
        return output;
    }
}
