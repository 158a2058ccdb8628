package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.io.IOException;
import java.util.Map;

/** Weaves the real advice into a class, for tests that run without the agent. */
public final class Advised {
    private Advised() {}

    /** A new copy of the class, whose method of this name and descriptor enters the bridge with this site id. */
    public static Class<?> copyOf(Class<?> type, String nameAndDescriptor, int site) throws IOException {
        byte[] woven = AdviceWriter.weave(
                ClassFiles.read(type.getClassLoader(), type.getName()), Map.of(nameAndDescriptor, site));
        return new ClassLoader(type.getClassLoader()) {
            final Class<?> defined = defineClass(type.getName(), woven, 0, woven.length);
        }.defined;
    }
}
