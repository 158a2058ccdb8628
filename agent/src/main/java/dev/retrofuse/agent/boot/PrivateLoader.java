package dev.retrofuse.agent.boot;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.security.AllPermission;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/** Loads the agent and its libraries from the part of the jar that no other loader reads. It sees only the JDK. */
final class PrivateLoader extends ClassLoader {
    private static final String PREFIX = "retrofuse-private/";

    static {
        registerAsParallelCapable();
    }

    private final JarFile jar;
    private final Set<String> packages = ConcurrentHashMap.newKeySet();

    /** Has no code source, which tells coverage agents to leave these classes alone. */
    private final ProtectionDomain domain;

    PrivateLoader(File file) throws IOException {
        super(jdkLoader());
        jar = new JarFile(file, false);
        Permissions all = new Permissions();
        all.add(new AllPermission());
        domain = new ProtectionDomain(null, all);
        Attributes manifest = jar.getManifest().getMainAttributes();
        String version = manifest.getValue(Attributes.Name.IMPLEMENTATION_VERSION);
        definePackage("dev.retrofuse.agent", null, null, null, "Retrofuse", version, null, null);
    }

    /** The platform loader, or null on Java 8. Reflection comes second, since it has the JDK parse annotations, which is slow. */
    private static @Nullable ClassLoader jdkLoader() {
        ClassLoader top = ClassLoader.getSystemClassLoader();
        while (top.getParent() != null) {
            top = top.getParent();
        }
        if (top.getClass().getName().endsWith("PlatformClassLoader")) {
            return top;
        }
        try {
            // An app's own system loader need not have it as an ancestor.
            return (ClassLoader)
                    ClassLoader.class.getMethod("getPlatformClassLoader").invoke(null);
        } catch (ReflectiveOperationException java8) {
            return null;
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        ZipEntry entry = name.startsWith("java.") ? null : entry(name.replace('.', '/') + ".class");
        if (entry == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name, entry);
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : super.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        URL own = findResource(name);
        return own == null ? super.getResources(name) : Collections.enumeration(Collections.singleton(own));
    }

    /** Reads through the open jar, which goes on working if an upgrade replaces the file. */
    @Override
    protected @Nullable URL findResource(String name) {
        ZipEntry entry = entry(name);
        try {
            return entry == null ? null : new URL("retrofuse", null, -1, name, new EntryHandler(entry));
        } catch (MalformedURLException e) {
            throw new IllegalArgumentException(name, e);
        }
    }

    private @Nullable ZipEntry entry(String name) {
        return jar.getEntry(PREFIX + name + (name.endsWith(".class") ? "data" : ""));
    }

    private Class<?> define(String name, ZipEntry entry) throws ClassNotFoundException {
        try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
            byte[] bytes = new byte[(int) entry.getSize()];
            in.readFully(bytes);
            definePackageOf(name);
            return defineClass(name, bytes, 0, bytes.length, domain);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    /** Java 8 leaves this to the loader, and some libraries rely on {@code getPackage()}. */
    private void definePackageOf(String className) {
        String name = className.substring(0, className.lastIndexOf('.'));
        if (packages.add(name)) {
            try {
                definePackage(name, null, null, null, null, null, null, null);
            } catch (IllegalArgumentException alreadyDefined) {
                // By the constructor, or by a later Java itself.
            }
        }
    }

    private final class EntryHandler extends URLStreamHandler {
        private final ZipEntry entry;

        EntryHandler(ZipEntry entry) {
            this.entry = entry;
        }

        @Override
        protected URLConnection openConnection(URL url) {
            return new URLConnection(url) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() throws IOException {
                    return jar.getInputStream(entry);
                }
            };
        }
    }
}
