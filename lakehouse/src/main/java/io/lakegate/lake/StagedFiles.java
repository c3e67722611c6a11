package io.lakegate.lake;

import io.lakegate.lake.catalog.TableStorage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.io.FileIO;

/** The files that a session has written and no catalog refers to. Thread-safe. */
final class StagedFiles {
  private final Map<String, FileIO> files = new ConcurrentHashMap<>();

  /** What the file cache has of the files passes to the origin that they will have. */
  void add(RowChange change, FileIO io, String origin) {
    change.addedLocations().forEach(location -> files.put(location, io));
    TableStorage.of(io).committed(change.added(), origin);
  }

  boolean has(String location) {
    return files.containsKey(location);
  }

  /** For those that a table may refer to now. */
  void release(Set<String> locations) {
    locations.forEach(files::remove);
  }

  void deleteAllBut(Set<String> kept) {
    List<Map.Entry<String, FileIO>> unused =
        files.entrySet().stream().filter(file -> !kept.contains(file.getKey())).toList();
    unused.forEach(file -> files.remove(file.getKey()));
    unused.forEach(file -> TableStorage.discard(file.getValue(), file.getKey()));
  }
}
