package io.lakegate.agent.cleanup;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.Tables;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileInfo;

/** Finds the files that a table may import and go on treating as someone else's. */
public final class ImportSource {
  /** The folders of formats whose own metadata says which of their files are still in use. */
  private static final Set<String> FORMAT_FOLDERS = Set.of("_delta_log", ".hoodie");

  private ImportSource() {}

  /**
   * The one file at a location, or those below it. As in Hive and Spark, names that start with a
   * dot or an underscore are passed over.
   */
  public static List<FileInfo> files(Table table, String location, Cancellation cancellation) {
    String root = Locations.key(location);
    boolean isFile =
        LocalFiles.isRemote(location)
            ? location.endsWith(".parquet") && table.io().newInputFile(location).exists()
            : Files.isRegularFile(LocalFiles.path(location));
    List<FileInfo> listing =
        isFile
            ? List.of(new FileInfo(location, table.io().newInputFile(location).getLength(), 0))
            : MetadataFiles.list(table.io(), location, cancellation);
    List<String> own =
        Locations.folders(Tables.metadata(table)).stream().map(Locations::resolved).toList();
    List<FileInfo> found = new ArrayList<>();
    for (FileInfo file : listing) {
      String key = Locations.key(file.location());
      List<String> names = List.of(key.substring(root.length()).split("/", -1));
      if (names.stream().anyMatch(FORMAT_FOLDERS::contains) || key.endsWith(".metadata.json")) {
        throw refusal(
            location
                + " holds a table of Iceberg, Delta Lake or Hudi, whose files include rows that it has deleted");
      } else if (own.stream()
          .anyMatch(folder -> Locations.within(Locations.resolved(key), folder))) {
        throw refusal(
            file.location()
                + " lies in the table's own folders, where maintenance would delete it once it is rewritten");
      } else if (names.stream().noneMatch(ImportSource::isHidden) && file.size() > 0) {
        found.add(file);
      }
    }
    found.sort(Comparator.comparing(FileInfo::location));
    return found;
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  /** Equal for the spellings of one file's location. */
  public static String identity(String location) {
    return Locations.resolved(Locations.key(location));
  }

  private static GatewayException refusal(String why) {
    return new GatewayException(ErrorCode.INVALID_PARAMETER_VALUE, "nothing was added: " + why);
  }
}
