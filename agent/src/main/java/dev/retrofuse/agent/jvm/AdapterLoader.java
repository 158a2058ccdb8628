package dev.retrofuse.agent.jvm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.function.UnaryOperator;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.Remapper;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Defines adapters, which are typed code, against one app's copy of a library that the agent does not ship. Where two
 * versions of a library differ only in the names of their types, one adapter serves both, and the names are changed here.
 */
public final class AdapterLoader extends ClassLoader {
    private final String parentPackage;
    private final @Nullable UnaryOperator<String> renaming;

    /**
     * @param parentPackage ends in a dot; the adapters are in its subpackages
     * @param renaming from each internal name that they are compiled against to that in this copy
     */
    public AdapterLoader(Class<?> ofLibrary, String parentPackage, @Nullable UnaryOperator<String> renaming) {
        super(ofLibrary.getClassLoader());
        this.parentPackage = parentPackage;
        this.renaming = renaming;
    }

    /** @param name relative to the parent package, of a class with a public constructor that takes no arguments */
    public <T> T create(String name, Class<T> type) throws ReflectiveOperationException {
        return Class.forName(parentPackage + name, true, this)
                .asSubclass(type)
                .getConstructor()
                .newInstance();
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        ClassLoader agent = AdapterLoader.class.getClassLoader();
        if (!name.startsWith(parentPackage) || name.indexOf('.', parentPackage.length()) < 0) {
            return name.startsWith("dev.retrofuse.")
                    ? Class.forName(name, false, agent)
                    : super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try {
            byte[] bytes = renamed(requireNonNull(ClassFiles.read(agent, name), name));
            return defineClass(name, bytes, 0, bytes.length, AdapterLoader.class.getProtectionDomain());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private byte[] renamed(byte[] compiled) {
        UnaryOperator<String> rename = renaming;
        if (rename == null) {
            return compiled;
        }
        ClassWriter writer = new ClassWriter(0);
        Remapper remapper = new Remapper(OpenedClassReader.ASM_API) {
            @Override
            public String map(String internalName) {
                return rename.apply(internalName);
            }
        };
        OpenedClassReader.of(compiled).accept(new ClassRemapper(writer, remapper), 0);
        return writer.toByteArray();
    }
}
