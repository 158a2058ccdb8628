package dev.retrofuse.agent;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Config;
import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.config.ConfigFile;
import dev.retrofuse.agent.guard.concurrent.Orphans;
import dev.retrofuse.agent.jvm.LastingLoop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Notices a changed config by reading its files. File system events would miss a symlink swapped further up the path and
 * most network mounts, and timestamps can be preserved. A change counts once the content has stood still for a while,
 * so a file that is being written is left alone.
 */
final class ConfigWatcher {
    private static final long POLL_MILLIS = 300;
    private static final int POLLS_UNCHANGED = 3;

    private final Path path;
    private final Runnable reload;
    private final Thread thread;

    /** What the agent last read. */
    private volatile @Nullable ConfigFile handled;

    private volatile boolean stopped;

    ConfigWatcher(Path path, Runnable reload, ThreadFactory threads) {
        this.path = path;
        this.reload = reload;
        this.thread = threads.newThread(new LastingLoop("watching the config", this::watch, () -> stopped));
    }

    void start(ConfigFile inForce) {
        handled = inForce;
        // A pipe, as from a shell's <(...), can be read only once.
        if (Files.isRegularFile(path)) {
            thread.start();
        }
    }

    void stop() {
        stopped = true;
        thread.interrupt();
    }

    /** From now on it watches the files that this has read, also if they are wrong. */
    Config load() throws ConfigException {
        ConfigFile last = requireNonNull(handled);
        ConfigFile file = last.isBuiltIn() ? last : ConfigFile.read(path);
        try {
            return file.parse();
        } finally {
            handled = file;
        }
    }

    private void watch() {
        ConfigFile previous = handled;
        int unchanged = 0;
        while (!stopped) {
            try {
                Thread.sleep(POLL_MILLIS);
                // This thread is always there. In an idle app, no call or alarm would do it.
                Orphans.releaseAll();
                ConfigFile content = requireNonNull(handled).readAgain();
                unchanged = content.equals(previous) ? unchanged + 1 : 0;
                previous = content;
                if (unchanged >= POLLS_UNCHANGED && !content.equals(handled)) {
                    reload.run();
                }
            } catch (InterruptedException detached) {
                return;
            }
        }
    }
}
