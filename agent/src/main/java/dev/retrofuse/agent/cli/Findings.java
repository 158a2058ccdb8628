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

    /** Where it is noted that the rule does not fit the app's classes, which an optional rule need not. */
    final Set<String> misfits;

    Findings(String subject, boolean optional) {
        this.subject = subject;
        this.misfits = optional ? warnings : errors;
    }
}
