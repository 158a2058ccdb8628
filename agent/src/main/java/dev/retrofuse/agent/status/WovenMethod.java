package dev.retrofuse.agent.status;

import java.lang.ref.WeakReference;
import java.util.StringJoiner;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** One method of one loader's class, by name. Once woven there is a single object for it, compared by identity. */
public final class WovenMethod {
    public final String className;
    public final String name;
    public final String descriptor;
    /** Tells it from the other methods of its class. */
    public final String nameAndDescriptor;

    public final int modifiers;

    public final boolean onSpringProxy;

    /** Null for the boot loader. */
    private final @Nullable WeakReference<ClassLoader> loader;

    public WovenMethod(
            @Nullable ClassLoader loader,
            String className,
            String name,
            String descriptor,
            int modifiers,
            boolean onSpringProxy) {
        this.onSpringProxy = onSpringProxy;
        this.loader = loader == null ? null : new WeakReference<>(loader);
        this.className = className;
        this.name = name;
        this.descriptor = descriptor;
        this.nameAndDescriptor = name + descriptor;
        this.modifiers = modifiers;
    }

    /** {@code fetch(String, int)}. */
    public static String signature(String name, String descriptor) {
        StringJoiner parameters = new StringJoiner(", ", name + "(", ")");
        for (Type parameter : Type.getArgumentTypes(descriptor)) {
            parameters.add(
                    parameter.getClassName().substring(parameter.getClassName().lastIndexOf('.') + 1));
        }
        return parameters.toString();
    }

    /** False once its app has been undeployed and collected. */
    public boolean isLoaded() {
        return loader == null || loader.get() != null;
    }

    public boolean isDefinedBy(@Nullable ClassLoader other) {
        return other == (loader == null ? null : loader.get());
    }

    public Class<?> declaringClass() throws ClassNotFoundException {
        return Class.forName(className, false, loader == null ? null : loader.get());
    }

    @Override
    public String toString() {
        return className + "#" + signature(name, descriptor);
    }
}
