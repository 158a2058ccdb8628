package dev.retrofuse.release;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;

/** The two sets of jars. A test that passes for both is known to describe the release truly. */
enum Version {
    RELEASED,
    TODAY;

    Path agentJar() {
        return choose(Jvm.AGENT_JAR);
    }

    Path apiJar() {
        return choose(Jvm.API_JAR);
    }

    private Path choose(Path today) {
        Path released = Needs.release().resolve(today.getFileName());
        return this == TODAY ? today : released;
    }

    /** Starts its command line. */
    Child start(Jvm jvm, String... arguments) throws IOException {
        return jvm.options("-jar", agentJar().toString()).start(arguments);
    }

    Child run(Path folder, String... arguments) throws IOException, InterruptedException {
        return start(Jvm.in(folder), arguments).awaitExit();
    }
}
