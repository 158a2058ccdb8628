package dev.retrofuse.agent.cli;

import dev.retrofuse.agent.config.ClientSpec;
import dev.retrofuse.agent.config.Presets;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A library through which apps call out, and how to tell from class files that one does. */
final class Client {
    /** In the order in which their rules are suggested. */
    static final List<Client> ALL = Stream.concat(
                    Presets.NAMES.stream().map(name -> new Client(name, Presets.clientOf(name))),
                    Stream.of(new Client(
                            "java.net.Socket#connect",
                            "org.apache.commons.httpclient.HttpClient#executeMethod",
                            "(javax|jakarta).ws.rs.client.(Invocation(\\$Builder)?|SyncInvoker)#(get|post|put|delete|method|invoke)",
                            "(javax|jakarta).mail.Transport#send.*")))
            .collect(Collectors.toList());

    /** Null for the clients that have none. */
    final @Nullable String preset;

    /** Whether frameworks set it up and call it, so that the app's own code need never name it. */
    final boolean usedIfPresent;

    /** Classes that only this library has; none for the JDK's clients. */
    private final List<String> markers;

    private final List<Pattern> calls;

    private Client(String preset, ClientSpec spec) {
        this.preset = preset;
        this.usedIfPresent = spec.usedIfPresent;
        this.markers = spec.library;
        this.calls = spec.calls;
    }

    /** Stands for all the clients that have no preset. */
    private Client(String... calls) {
        this.preset = null;
        this.usedIfPresent = false;
        this.markers = Collections.emptyList();
        this.calls = Stream.of(calls).map(Pattern::compile).collect(Collectors.toList());
    }

    /** @param call as {@code Type#method} */
    boolean goesOutAt(String call) {
        return calls.stream().anyMatch(pattern -> pattern.matcher(call).matches());
    }

    boolean isBundledIn(App app) {
        return markers.stream().anyMatch(app.classNames()::contains);
    }
}
