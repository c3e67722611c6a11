package io.lakegate.lake.catalog;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Local paths and Iceberg's locations for them, which like Hadoop's are not percent-encoded. */
public final class LocalFiles {
  private static final Logger LOG = LoggerFactory.getLogger(LocalFiles.class);
  private static final Pattern SCHEME = Pattern.compile("^[A-Za-z][A-Za-z0-9+.-]*:");

  private LocalFiles() {}

  public static String location(Path path) {
    return "file://" + path.toAbsolutePath().normalize();
  }

  /** Accepts {@code file:/x}, {@code file:///x} and {@code /x}; refuses remote storage by name. */
  public static Path path(String location) {
    return localPath(location)
        .orElseThrow(
            () -> {
              Matcher scheme = SCHEME.matcher(location);
              String kind = scheme.find() ? scheme.group() + "//" : "relative";
              return new GatewayException(
                  ErrorCode.FEATURE_NOT_SUPPORTED,
                  "files at "
                      + kind
                      + " locations are not supported: only those on this machine's disk");
            });
  }

  public static boolean isRemote(String location) {
    return !location.startsWith("/") && !location.startsWith("file:");
  }

  /** Empty for a location that is not on this machine's disk. */
  public static Optional<Path> localPath(String location) {
    String path = location;
    if (location.startsWith("file://localhost/")) {
      path = location.substring("file://localhost".length());
    } else if (location.startsWith("file://")) {
      path = location.substring("file://".length());
    } else if (location.startsWith("file:")) {
      path = location.substring("file:".length());
    }
    return path.startsWith("/") ? Optional.of(Path.of(path).normalize()) : Optional.empty();
  }

  /** Changes when a local file is written or replaced. Empty for a file in another store. */
  public static String version(String location) {
    Optional<Path> path = localPath(location);
    if (path.isEmpty()) {
      return "";
    }
    try {
      BasicFileAttributes file = Files.readAttributes(path.get(), BasicFileAttributes.class);
      return file.size() + " " + file.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Creates a folder and its parents so that they survive a loss of power. */
  public static void createFolders(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Path parent = parent(folder);
      createFolders(parent);
      Files.createDirectories(folder);
      sync(parent);
    }
  }

  /** Forces a file's content, or a folder's entries, onto the disk. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  public static Path parent(Path path) {
    return requireNonNull(path.toAbsolutePath().getParent());
  }

  /** Files on this machine's disk. */
  public static FileIO io() {
    return new LocalFileIO();
  }

  /** Removes a folder, and those inside it, as far as they hold no file. */
  public static void deleteEmptyFolders(Path folder) {
    File[] inner = folder.toFile().listFiles(File::isDirectory);
    if (inner != null) {
      Stream.of(inner).forEach(each -> deleteEmptyFolders(each.toPath()));
      if (!folder.toFile().delete()) {
        LOG.debug("{} is still in use", folder);
      }
    }
  }

  /** For clean-up, which must not hide the failure that called for it. */
  public static void deleteQuietly(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      LOG.warn("Could not delete {}", path, e);
    }
  }
}
