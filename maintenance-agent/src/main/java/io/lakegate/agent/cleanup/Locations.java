package io.lakegate.agent.cleanup;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    String name = key.substring(key.lastIndexOf('/') + 1);
    try {
      name = URLDecoder.decode(name, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notEscaped) {
      name = name.replace('+', ' ');
    }
    return name.toLowerCase(Locale.ROOT);
  }

  /** The keys of the folders that a table's writers put files in. */
  static Set<String> folders(TableMetadata table) {
    Set<String> folders = new HashSet<>();
    folders.add(key(table.location()));
    folders.add(parent(key(table.metadataFileLocation())));
    PATH_PROPERTIES.stream()
        .filter(table.properties()::containsKey)
        .forEach(property -> folders.add(key(table.property(property, ""))));
    return folders;
  }
}
