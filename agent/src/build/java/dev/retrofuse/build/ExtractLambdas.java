package dev.retrofuse.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/**
 * A step of the build: gives each of the agent's lambdas a class file. The JVM would otherwise generate some 130 of them
 * while the app waits to start, and others in the middle of its first outage.
 */
public final class ExtractLambdas {
    private static final String SUFFIX = ".classdata";

    private ExtractLambdas() {}

    /** @param arguments the folder of the agent's private classes */
    public static void main(String[] arguments) throws IOException {
        Path root = Path.of(arguments[0]);
        for (String folder : List.of("dev/retrofuse/agent", "dev/retrofuse/internal")) {
            try (Stream<Path> files = Files.walk(root.resolve(folder))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    ClassNode type = read(file);
                    for (Map.Entry<String, byte[]> lambda :
                            LambdaClass.extractFrom(type).entrySet()) {
                        Files.write(root.resolve(lambda.getKey() + SUFFIX), lambda.getValue());
                    }
                    write(file, type);
                }
            }
        }
    }

    private static ClassNode read(Path file) throws IOException {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(type, 0);
        return type;
    }

    private static void write(Path file, ClassNode type) throws IOException {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        Files.write(file, writer.toByteArray());
    }
}
