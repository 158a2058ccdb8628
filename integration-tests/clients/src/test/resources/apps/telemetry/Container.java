import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.concurrent.*;

/** Deploys an app three times, and then counts the class loaders that are still alive. */
public class Container {
    public static void main(String[] arguments) throws Exception {
        List<URL> app = new ArrayList<>();
        for (String entry : arguments[0].split(File.pathSeparator)) app.add(new File(entry).toURI().toURL());
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < 3; i++) loaders.add(deploy(app.toArray(new URL[0])));
        for (int tries = 0; tries < 200 && !loaders.isEmpty(); tries++) {
            System.gc();
            Thread.sleep(50);
            loaders.removeIf(loader -> loader.get() == null);
        }
        System.out.println(loaders.size() + " loaders are alive");
    }

    static WeakReference<ClassLoader> deploy(URL[] app) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(app)) {
            FutureTask<?> run = new FutureTask<>((Callable<?>) loader.loadClass("Deployment").getConstructor().newInstance());
            Thread thread = new Thread(run);
            thread.setContextClassLoader(loader);
            thread.start();
            System.out.println(run.get());
            thread.join();
            return new WeakReference<>(loader);
        }
    }
}
