package io.lakegate.server.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * SQLite and Snappy unpack their native code into the temporary folder, under a new name each time,
 * and delete it only at an orderly exit. A server that keeps being killed would fill that disk.
 */
final class UnpackedLibraries {
  private static final Logger LOG = LoggerFactory.getLogger(UnpackedLibraries.class);
  private static final Path MAPPED_FILES = Path.of("/proc/self/maps");
  private static final Pattern UNPACKED =
      Pattern.compile(".*/(\\w+-[\\d.]+-[\\p{XDigit}-]{36}-lib(sqlitejdbc|snappyjava)\\.so)");

  private UnpackedLibraries() {}

  /** On Linux, deletes the copies that this process has loaded, which go on working. */
  static void delete() {
    if (!Files.isReadable(MAPPED_FILES)) {
      return;
    }
    try {
      // Snappy would be loaded later, with the first manifest.
      Class.forName("org.apache.avro.file.CodecFactory");
      List<String> files =
          new String(Files.readAllBytes(MAPPED_FILES), StandardCharsets.UTF_8)
              .lines()
              .filter(UNPACKED.asMatchPredicate())
              .map(line -> line.substring(line.indexOf('/')))
              .distinct()
              .toList();
      for (String file : files) {
        Files.deleteIfExists(Path.of(file));
        Files.deleteIfExists(Path.of(file + ".lck"));
      }
    } catch (IOException | ClassNotFoundException | InvalidPathException e) {
      LOG.debug("The unpacked libraries stay until the exit", e);
    }
  }
}
