package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import org.jspecify.annotations.Nullable;

/** One entry of {@code callback}: an interface through which methods answer, and what its methods mean. */
public final class CallbackSpec {
    static final SettingGroup SETTINGS =
            new SettingGroup("callback", "under callback", "The parameter through which a method answers.");

    private static final Setting<String> TYPE = SETTINGS.required(
            "type", TEXT.map(NamePattern::className), "com.acme.Callback", "The parameter's type, an interface.");
    private static final Setting<String> SUCCESS =
            SETTINGS.required("success", TEXT, "onSuccess", "Its method that gets the result.");
    private static final Setting<String> FAILURE = SETTINGS.required(
            "failure", TEXT, "onFailure", "Its method that gets the exception. It may be the same as success.");
    private static final Setting<String> CANCELLED =
            SETTINGS.optional("cancelled", TEXT, "Its method that hears of a cancellation, if it has one.");

    public final String type;
    public final String success;
    public final String failure;
    public final @Nullable String cancelled;

    CallbackSpec(Section section) {
        type = orEmpty(section.find(TYPE));
        success = orEmpty(section.find(SUCCESS));
        failure = orEmpty(section.find(FAILURE));
        cancelled = section.find(CANCELLED);
    }

    private static String orEmpty(@Nullable String reportedIfMissing) {
        return reportedIfMissing == null ? "" : reportedIfMissing;
    }
}
