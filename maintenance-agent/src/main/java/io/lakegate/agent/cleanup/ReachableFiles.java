package io.lakegate.agent.cleanup;

import io.lakegate.api.engine.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * Every file that some snapshots need, by {@link Locations#key}. A manifest that cannot be read
 * fails the whole set, since an incomplete one would condemn live files.
 */
final class ReachableFiles {
  private static final List<String> COLUMNS = List.of("content", "file_path", "file_size_in_bytes");

  private final FileIO io;
  private final Cancellation cancellation;
  private final Map<String, StoredFile> files = new HashMap<>();

  // By exact spelling: two manifests that share a key may still differ.
  private final Set<String> read = new HashSet<>();

  ReachableFiles(FileIO io, Cancellation cancellation) {
    this.io = io;
    this.cancellation = cancellation;
  }

  Map<String, StoredFile> files() {
    return files;
  }

  /** Of the files so far. One can be spelt in ways that no key unites, but its name stays. */
  Predicate<StoredFile> mayHave() {
    Set<String> names =
        files.keySet().stream().map(Locations::fileName).collect(Collectors.toSet());
    return file -> names.contains(Locations.fileName(Locations.key(file.location())));
  }

  /** Adds the chosen snapshots and their statistics, and returns the files that are new here. */
  List<StoredFile> add(TableMetadata table, LongPredicate chosen) {
    List<StoredFile> found = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      if (chosen.test(snapshot.snapshotId())) {
        addSnapshot(table, snapshot, found);
      }
    }
    table.statisticsFiles().stream()
        .filter(file -> chosen.test(file.snapshotId()))
        .forEach(
            file -> note(file.path(), StoredFile.Kind.STATISTICS, file.fileSizeInBytes(), found));
    table.partitionStatisticsFiles().stream()
        .filter(file -> chosen.test(file.snapshotId()))
        .forEach(
            file -> note(file.path(), StoredFile.Kind.STATISTICS, file.fileSizeInBytes(), found));
    return found;
  }

  private void addSnapshot(TableMetadata table, Snapshot snapshot, List<StoredFile> found) {
    cancellation.throwIfCancelled();
    String list = snapshot.manifestListLocation();
    if (list != null && !read.add(list)) {
      return;
    }
    // A snapshot keeps the manifests that it has read, which over a long history fills the heap.
    Snapshot copy =
        list == null ? snapshot : SnapshotParser.fromJson(SnapshotParser.toJson(snapshot));
    for (ManifestFile manifest : copy.allManifests(io)) {
      if (read.add(manifest.path())) {
        cancellation.throwIfCancelled();
        addEntries(table, manifest, found);
        note(manifest.path(), StoredFile.Kind.MANIFEST, manifest.length(), found);
      }
    }
    if (list != null) {
      note(list, StoredFile.Kind.MANIFEST_LIST, 0, found);
    }
  }

  private void addEntries(TableMetadata table, ManifestFile manifest, List<StoredFile> found) {
    int entries = 0;
    try (ManifestReader<? extends ContentFile<?>> reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io, table.specsById())
            : ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
      for (ContentFile<?> file : reader.select(COLUMNS)) {
        note(file.location(), kind(file), file.fileSizeInBytes(), found);
        entries++;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Avro takes a file that was cut off between two blocks for a shorter one.
    Integer added = manifest.addedFilesCount();
    Integer existing = manifest.existingFilesCount();
    if (added != null && existing != null && entries < added + existing) {
      throw Deletion.refusal(
          "the manifest "
              + manifest.path()
              + " lists "
              + entries
              + " files instead of "
              + (added + existing));
    }
  }

  private static StoredFile.Kind kind(ContentFile<?> file) {
    if (file.content() == FileContent.POSITION_DELETES) {
      return StoredFile.Kind.POSITION_DELETES;
    }
    return file.content() == FileContent.EQUALITY_DELETES
        ? StoredFile.Kind.EQUALITY_DELETES
        : StoredFile.Kind.DATA;
  }

  private void note(String location, StoredFile.Kind kind, long bytes, List<StoredFile> found) {
    StoredFile file = new StoredFile(location, kind, bytes);
    if (files.putIfAbsent(Locations.key(location), file) == null) {
      found.add(file);
    }
  }
}
