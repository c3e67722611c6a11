package io.lakegate.lake.duckdb.worker;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/**
 * Starts {@link WorkerMain} with the gateway's class path, given as its arguments. On the JVM's own
 * class path, each search for a service would open and index all of the gateway's jars, which takes
 * a third of a worker's start and of its memory.
 */
public final class WorkerLauncher {
  private WorkerLauncher() {}

  public static void main(String[] classPath) throws IOException, ReflectiveOperationException {
    URL[] urls = new URL[classPath.length];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = Path.of(classPath[i]).toUri().toURL();
    }
    try (URLClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())) {
      loader
          .loadClass(WorkerLauncher.class.getPackageName() + ".WorkerMain")
          .getMethod("run")
          .invoke(null);
    }
  }
}
