package dev.retrofuse.agent.boot;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/** The jar's entry points: {@code -javaagent}, attach, and {@code java -jar}. */
public final class Launcher {
    private static final String ENTRY = "dev.retrofuse.agent.Entrance";
    private static final String COMMANDS = "dev.retrofuse.agent.cli.Commands";

    /** One for the JVM's life: the classes that it puts in the boot loader cannot be taken out again. */
    private static @Nullable ClassLoader loader;

    private Launcher() {}

    public static void premain(@Nullable String argument, Instrumentation instrumentation) {
        startAgent("premain", argument, instrumentation);
    }

    public static void agentmain(@Nullable String argument, Instrumentation instrumentation) {
        startAgent("agentmain", argument, instrumentation);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException, IOException, URISyntaxException {
        Object exitStatus = Class.forName(COMMANDS, true, loader())
                .getMethod("run", String[].class, File.class, String.class)
                .invoke(null, arguments, jar(), Launcher.class.getPackage().getImplementationVersion());
        System.exit((Integer) exitStatus);
    }

    private static void startAgent(String entry, @Nullable String argument, Instrumentation instrumentation) {
        try {
            Class.forName(ENTRY, true, loader())
                    .getMethod(entry, String.class, Instrumentation.class, File.class)
                    .invoke(null, argument, instrumentation, jar());
        } catch (Throwable fault) {
            // Anything thrown from premain would abort the JVM.
            System.err.println("retrofuse: could not start, so the app runs UNPROTECTED");
            fault.printStackTrace();
        }
    }

    private static synchronized ClassLoader loader() throws IOException, URISyntaxException {
        if (loader == null) {
            loader = new PrivateLoader(jar());
        }
        return loader;
    }

    private static File jar() throws URISyntaxException {
        return new File(Launcher.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    }
}
