package dev.retrofuse.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;

class DaemonThreadsTest {
    @Test
    void makesThreadsOnAJdkWithoutAccessController() throws Exception {
        URL api = DaemonThreads.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader futureJdk = new URLClassLoader(new URL[] {api}, null) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.matches("java.security.(AccessControl|Privileged).*")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        }) {
            ThreadFactory threads = (ThreadFactory) futureJdk
                    .loadClass(DaemonThreads.class.getName())
                    .getConstructor(String.class)
                    .newInstance("worker");

            Thread thread = threads.newThread(() -> {});

            assertThat(thread.getName()).isEqualTo("worker-1");
            assertThat(thread.isDaemon()).isTrue();
        }
    }
}
