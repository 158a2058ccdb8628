package dev.retrofuse.agent.cli;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;

/** What {@code check --app} has to say about one rule, or about the file as a whole. */
final class Findings {
    final String subject;
    final Set<String> methods = new TreeSet<>();

    /** What the operator should know, but is no reason to stop a deployment. */
    final Set<String> warnings = new LinkedHashSet<>();

    final Set<String> errors = new LinkedHashSet<>();

    Findings(String subject) {
        this.subject = subject;
    }
}
