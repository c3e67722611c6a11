package io.lakegate.agent.cleanup;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.io.FileInfo;

/** Recognises, in a listing, the folders of tables and jobs that are not Iceberg's. */
final class OtherFormats {
  private static final String HIVE = "a Hive ACID table";

  /** What lies directly in a folder that a format keeps for itself. */
  private static final Map<String, Pattern> SIGNS =
      Map.of(
          "a Delta table",
          Pattern.compile("_delta_log/.*"),
          "a Hudi table",
          Pattern.compile("\\.hoodie/.*|\\.hoodie_partition_metadata[^/]*"),
          "a Paimon table",
          Pattern.compile("schema/schema-\\d+|snapshot/(snapshot-\\d+|LATEST|EARLIEST)"),
          HIVE,
          Pattern.compile(
              "((delete_)?delta_\\d+_\\d+(_\\d+)?|base_\\d{7,})(_v\\d+)?/.*|_orc_acid_version"),
          "a Lance table",
          Pattern.compile("_versions/[^/]+\\.manifest|_latest\\.manifest"),
          "a CarbonData table",
          Pattern.compile("Metadata/(schema|tablestatus)"),
          "a Zarr array",
          Pattern.compile("\\.zarray|\\.zgroup|zarr\\.json"),
          "a Spark stream's output",
          Pattern.compile("_spark_metadata/.*"),
          "a stream's checkpoint",
          Pattern.compile("offsets/\\d+|chk-\\d+/_metadata"));

  /** The hidden folders that writers and file systems leave anywhere. */
  private static final Pattern ORDINARY =
      Pattern.compile(
          "_temporary|_+magic.*|_tmp.*|_logs|\\.(spark|hive|trino)-staging.*|\\.Trash.*|\\.snapshot|\\.ipynb_checkpoints");

  /** What owns each folder, by its key. */
  private final Map<String, String> folders = new HashMap<>();

  /** {@code own} has the keys of the folders that the table writes to. */
  OtherFormats(String root, Set<String> own, List<FileInfo> listing) {
    Pattern any =
        Pattern.compile(
            SIGNS.values().stream().map(Pattern::pattern).collect(Collectors.joining("|")));
    for (FileInfo file : listing) {
      String key = Locations.key(file.location());
      for (int slash = root.length();
          slash >= 0 && slash < key.length();
          slash = key.indexOf('/', slash + 1)) {
        String rest = key.substring(slash + 1);
        String folder = key.substring(0, slash);
        if (any.matcher(rest).matches()) {
          SIGNS.forEach(
              (format, sign) -> {
                if (sign.matcher(rest).matches()) {
                  folders.put(format.equals(HIVE) ? abovePartitions(folder, root) : folder, format);
                }
              });
        } else if (rest.contains("/")
            && !own.contains(folder)
            && isUnknownLog(rest.substring(0, rest.indexOf('/')))) {
          folders.putIfAbsent(folder, "a table of an unknown format");
        }
      }
    }
  }

  /** Hive leaves its signs only in the partitions that have been changed. */
  private static String abovePartitions(String folder, String root) {
    return !folder.equals(root) && Locations.fileName(folder).contains("=")
        ? abovePartitions(Locations.parent(folder), root)
        : folder;
  }

  /** Most formats keep their log in a hidden folder beside their data. */
  private static boolean isUnknownLog(String folderName) {
    return isHidden(folderName) && !ORDINARY.matcher(folderName).matches();
  }

  /** Hadoop's rule, by which {@code _day=1} is a partition. */
  static boolean isHidden(String name) {
    return (name.startsWith(".") || name.startsWith("_")) && !name.contains("=");
  }

  /** What owns a file or folder, if it or a folder around it is another format's. */
  Optional<String> ownerOf(String key) {
    for (String folder = key;
        !folders.isEmpty() && folder.contains("/");
        folder = Locations.parent(folder)) {
      if (folders.containsKey(folder)) {
        return Optional.of(folders.get(folder));
      }
    }
    return Optional.empty();
  }
}
