package dev.retrofuse.agent.boot;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/** The jar's entry points: {@code -javaagent}, attach, and {@code java -jar}. */
public final class Launcher {
    private static final String ENTRY = "dev.retrofuse.agent.Entrance";
    private static final String COMMANDS = "dev.retrofuse.agent.cli.Commands";
    private static final int NOT_STARTED = 2;

    /** One for the JVM's life: the classes that it puts in the boot loader cannot be taken out again. */
    private static @Nullable ClassLoader loader;

    private Launcher() {}

    /** Throws nothing, since that would abort the JVM whatever {@code on-error} says. */
    public static void premain(@Nullable String argument, Instrumentation instrumentation) {
        try {
            if (Tools.inheritedTheFlag(jar()) || enter("premain", argument, instrumentation)) {
                return;
            }
        } catch (Throwable fault) {
            report(fault);
        }
        try {
            if (stopsOnError()) {
                System.exit(NOT_STARTED);
            }
            System.err.println("retrofuse: on-error is warn, so the app runs UNPROTECTED");
        } catch (SecurityException denied) {
            System.err.println("retrofuse: the security manager does not let the agent follow on-error,"
                    + " so the app runs UNPROTECTED: " + denied.getMessage());
        }
    }

    /** An app that is already running is never stopped. */
    public static void agentmain(@Nullable String argument, Instrumentation instrumentation) {
        try {
            if (enter("agentmain", argument, instrumentation)) {
                return;
            }
        } catch (Throwable fault) {
            report(fault);
        }
        System.err.println("retrofuse: the agent has not started, so the app runs UNPROTECTED");
    }

    public static void main(String[] arguments) throws ReflectiveOperationException, IOException, URISyntaxException {
        Object exitStatus = Class.forName(COMMANDS, true, loader())
                .getMethod("run", String[].class, File.class, String.class)
                .invoke(null, arguments, jar(), Launcher.class.getPackage().getImplementationVersion());
        System.exit((Integer) exitStatus);
    }

    /** False if the config is not usable, which has then been explained. */
    private static boolean enter(String entry, @Nullable String argument, Instrumentation instrumentation)
            throws ReflectiveOperationException, IOException, URISyntaxException {
        return (Boolean) Class.forName(ENTRY, true, loader())
                .getMethod(entry, String.class, Instrumentation.class)
                .invoke(null, argument, instrumentation);
    }

    private static void report(Throwable fault) {
        System.err.print("retrofuse: the agent could not install itself: ");
        Throwable cause = fault instanceof InvocationTargetException ? fault.getCause() : null;
        (cause != null ? cause : fault).printStackTrace();
    }

    /** Read here, apart from the other settings, since it must hold when none of the agent's other classes load. */
    private static boolean stopsOnError() {
        String setting = System.getProperty("retrofuse.on-error");
        setting = setting != null ? setting : System.getenv("RETROFUSE_ON_ERROR");
        String onError = setting == null ? "" : setting.trim();
        if (!onError.matches("(?i)|fail|warn")) {
            System.err.println(
                    "retrofuse: on-error is fail or warn, not \"" + onError.replaceAll("\\p{Cc}", "?") + "\"");
        }
        return !onError.equalsIgnoreCase("warn");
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
