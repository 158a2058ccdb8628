package dev.retrofuse.agent;

import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.config.ConfigFile;
import dev.retrofuse.agent.guard.concurrent.Orphans;
import dev.retrofuse.agent.jvm.LastingLoop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadFactory;

/**
 * Notices a changed config file by reading it. File system events would miss a symlink swapped further up the path and
 * most network mounts, and timestamps can be preserved. A change counts once the content has stood still for a while,
 * so a file that is being written is left alone.
 */
final class ConfigWatcher {
    private static final long POLL_MILLIS = 300;
    private static final int POLLS_UNCHANGED = 3;

    private final Path path;
    private final Runnable reload;
    private final Thread thread;

    /** What the agent last read: a file, or the reason why there was none. */
    private volatile Object handled = "";

    private volatile boolean stopped;

    ConfigWatcher(Path path, Runnable reload, ThreadFactory threads) {
        this.path = path;
        this.reload = reload;
        this.thread = threads.newThread(new LastingLoop("watching the config", this::watch));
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

    ConfigFile readNow() throws ConfigException {
        Object content = handled instanceof ConfigFile && ((ConfigFile) handled).isBuiltIn() ? handled : look();
        handled = content;
        if (content instanceof ConfigFile) {
            return (ConfigFile) content;
        }
        throw new ConfigException(content.toString());
    }

    private Object look() {
        try {
            return ConfigFile.read(path);
        } catch (ConfigException unreadable) {
            return String.valueOf(unreadable.getMessage());
        }
    }

    private void watch() {
        Object previous = handled;
        int unchanged = 0;
        while (!stopped) {
            try {
                Thread.sleep(POLL_MILLIS);
                // This thread is always there. In an idle app, no call or alarm would do it.
                Orphans.releaseAll();
                Object content = look();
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
