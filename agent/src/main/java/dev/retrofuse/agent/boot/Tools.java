package dev.retrofuse.agent.boot;

import java.io.File;
import java.io.IOException;

/** Recognises the JVMs that are given the agent's flag but are not the app. */
final class Tools {
    /** The JDK's tools, as Java 8 and later releases name their main classes. Running a source file is not among them. */
    private static final String[] TOOLS = {
        "sun.tools.", "sun.security.tools.", "com.sun.tools.javac.Main", "com.sun.tools.javap.", "com.sun.tools.jdeps.",
        "com.sun.tools.javadoc.", "com.sun.tools.example.debug.", "sun.jvm.hotspot.", "jdk.tools.", "jdk.javadoc.",
        "jdk.jfr.internal.tool.", "jdk.jpackage.", "jdk.internal.jshell.tool."
    };

    private Tools() {}

    /**
     * {@code JAVA_TOOL_OPTIONS} and {@code _JAVA_OPTIONS} reach every JVM in a container, so also {@code keytool} and
     * {@code jcmd}. They and {@code JDK_JAVA_OPTIONS} reach our own command line too. None of those JVMs may fail for
     * want of the config, or take the app's port.
     */
    static boolean inheritedTheFlag(File agentJar) {
        String command = System.getProperty("sun.java.command", "");
        String main = command.substring(0, (command + " ").indexOf(' '));
        for (String tool : TOOLS) {
            if (main.startsWith(tool, main.indexOf('/') + 1)) {
                return true;
            }
        }
        // Java 8 adds each agent's jar to the class path.
        String classPath = System.getProperty("java.class.path", "").split(File.pathSeparator, -1)[0];
        try {
            return !classPath.isEmpty()
                    && command.startsWith(classPath)
                    && new File(classPath).getCanonicalFile().equals(agentJar.getCanonicalFile());
        } catch (IOException notOneFile) {
            return false;
        }
    }
}
