package io.lakegate.server.demo;

import io.lakegate.server.DataDirectory;
import io.lakegate.server.StartupException;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * The demo's claim on a data directory. The demo runs an agent that rewrites tables, so it works
 * only in a directory that it found empty, and leaves a note there to know it again.
 */
final class DemoDirectory {
  private static final String NOTE = "demo.properties";
  private static final String SCALE = "scale";

  private final Path folder;
  private final Properties note = new Properties();

  /** Changes nothing. */
  DemoDirectory(Path folder) {
    this.folder = folder;
    try {
      if (Files.exists(folder.resolve(NOTE))) {
        try (Reader in = Files.newBufferedReader(folder.resolve(NOTE))) {
          note.load(in);
        }
      } else if (Files.isDirectory(folder) && !isEmpty(folder)) {
        throw new StartupException(
            folder + " holds files that the demo did not make; give --data-dir a new folder");
      }
    } catch (IOException e) {
      throw DataDirectory.unwritable(folder, e);
    }
  }

  /** Made before anything else is, so that a start that fails halfway can be tried again. */
  void claim() {
    if (Files.notExists(folder.resolve(NOTE))) {
      save();
    }
  }

  /** The scale of an earlier run that got as far as inviting clients, if one did. */
  Optional<Double> finishedScale() {
    return Optional.ofNullable(note.getProperty(SCALE)).map(Double::valueOf);
  }

  void finish(double scale) {
    note.setProperty(SCALE, Double.toString(scale));
    save();
  }

  private void save() {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      try (Writer out = Files.newBufferedWriter(folder.resolve(NOTE))) {
        note.store(out, "Made by lakegate demo");
      }
    } catch (IOException e) {
      throw DataDirectory.unwritable(folder, e);
    }
  }

  private static boolean isEmpty(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.findAny().isEmpty();
    }
  }
}
