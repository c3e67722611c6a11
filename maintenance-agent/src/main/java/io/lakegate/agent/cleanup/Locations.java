package io.lakegate.agent.cleanup;

import io.lakegate.lake.catalog.LocalFiles;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * Compares locations that writers and listings spell differently. Two different files may get the
 * same key, which at worst keeps an orphan.
 */
final class Locations {
  private static final String LOCAL = "file://";
  private static final Pattern LOCAL_PREFIX = Pattern.compile("^file:(//localhost(?=/))?");
  private static final Pattern SCHEME = Pattern.compile("^([A-Za-z][A-Za-z0-9+.-]*):");
  private static final Map<String, String> SAME_STORE =
      Map.of("s3a", "s3", "s3n", "s3", "abfss", "abfs", "wasbs", "wasb", "gcs", "gs");
  private static final List<String> PATH_PROPERTIES =
      List.of(
          TableProperties.WRITE_DATA_LOCATION,
          TableProperties.WRITE_METADATA_LOCATION,
          "write.object-storage.path",
          "write.folder-storage.path");

  private Locations() {}

  static String key(String location) {
    Matcher named = SCHEME.matcher(location);
    boolean hasScheme = named.find();
    String scheme = hasScheme ? named.group(1).toLowerCase(Locale.ROOT) : "file";
    String path = hasScheme ? location.substring(named.end()) : location;
    if (scheme.equals("file") && path.startsWith("//localhost/")) {
      path = path.substring("//localhost".length());
    }
    Deque<String> parts = new ArrayDeque<>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..") && scheme.equals("file")) {
        parts.pollLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return SAME_STORE.getOrDefault(scheme, scheme) + "://" + String.join("/", parts);
  }

  /** Whether one key is the other, or lies below it. */
  static boolean within(String key, String folder) {
    return key.startsWith(folder)
        && (key.length() == folder.length()
            || key.charAt(folder.length()) == '/'
            || folder.endsWith("/"));
  }

  static String parent(String key) {
    return key.substring(0, key.lastIndexOf('/'));
  }

  /** The last part of a key, in a form that survives escaping and a change of case. */
  static String fileName(String key) {
    return loose(key.substring(key.lastIndexOf('/') + 1));
  }

  /** The keys of the folders that a table's writers put files in. */
  static Set<String> folders(TableMetadata table) {
    Set<String> folders = new HashSet<>();
    folders.add(key(table.location()));
    if (table.metadataFileLocation() != null) {
      folders.add(parent(key(table.metadataFileLocation())));
    }
    PATH_PROPERTIES.stream()
        .filter(table.properties()::containsKey)
        .forEach(property -> folders.add(key(table.property(property, ""))));
    return folders;
  }

  /** The key of what a local path leads to, as far as it exists. Any other key stays as it is. */
  static String resolved(String key) {
    if (!key.startsWith(LOCAL)) {
      return key;
    }
    try {
      return key(Path.of("/" + key.substring(LOCAL.length())).toRealPath().toString());
    } catch (IOException | InvalidPathException missing) {
      int slash = key.lastIndexOf('/');
      return slash < LOCAL.length()
          ? key
          : resolved(key.substring(0, slash)) + key.substring(slash);
    }
  }

  /** The names under which a reference may reach a file: its own, and that behind a link. */
  static List<String> fileNames(String location) {
    String key = key(location);
    String name = fileName(key);
    String real =
        onDisk(location).filter(Files::isSymbolicLink).isPresent() ? fileName(resolved(key)) : name;
    return real.equals(name) ? List.of(name) : List.of(name, real);
  }

  /**
   * Whether a reference may mean a file with which it has one of its {@link #fileNames} in common.
   */
  static boolean mayMean(String reference, String file) {
    String theirs = loose(key(reference));
    String ours = loose(key(file));
    if (theirs.equals(ours)) {
      return true;
    } else if (key(reference).startsWith(LOCAL)) {
      // A path that leads nowhere here was written on another host, or through another mount.
      Optional<Path> target = onDisk(reference).filter(Files::exists);
      if (target.isEmpty()) {
        return true;
      } else if (key(file).startsWith(LOCAL)) {
        return onDisk(file).filter(path -> isSameFile(target.get(), path)).isPresent();
      }
    }
    // A bucket can go by an alias or an endpoint's name, or be mounted as a folder.
    return theirs.endsWith(belowHost(ours)) || ours.endsWith(belowHost(theirs));
  }

  /** Not normalised, since {@code ..} after a link leads elsewhere than the text says. */
  private static Optional<Path> onDisk(String location) {
    try {
      return LocalFiles.isRemote(location)
          ? Optional.empty()
          : Optional.of(Path.of(LOCAL_PREFIX.matcher(location).replaceFirst("")));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  private static boolean isSameFile(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException e) {
      return !Files.notExists(other);
    }
  }

  private static String belowHost(String key) {
    int slash = key.indexOf('/', key.indexOf("://") + "://".length());
    return slash < 0 ? key : key.substring(slash);
  }

  /** Text in a form that survives escaping and a change of case. */
  private static String loose(String text) {
    try {
      return URLDecoder.decode(text, StandardCharsets.UTF_8)
          .replace('+', ' ')
          .toLowerCase(Locale.ROOT);
    } catch (IllegalArgumentException notEscaped) {
      return text.replace('+', ' ').toLowerCase(Locale.ROOT);
    }
  }
}
