package io.lakegate.agent.cleanup;

import io.lakegate.agent.cleanup.MetadataFiles.Damaged;
import io.lakegate.agent.cleanup.MetadataFiles.Manifest;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.TablePointer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds which of some files other tables refer to, in any snapshot. Of each file that it has read
 * it remembers the hashes of the file names in it, so it reads one again only to compare the paths
 * behind a hash that matches. Thread-safe.
 */
final class References {
  private static final Logger LOG = LoggerFactory.getLogger(References.class);

  /**
   * One version of a table.
   *
   * @param names of all its files but those in the manifests
   */
  private record Contents(Names names, List<Manifest> manifests, boolean whole) {}

  private final ImmutableFileCache<Contents> tables =
      new ImmutableFileCache<>(table -> table.names().bytes() + bytes(table.manifests()));
  private final ImmutableFileCache<List<Manifest>> lists =
      new ImmutableFileCache<>(References::bytes);
  private final ImmutableFileCache<Names> manifests = new ImmutableFileCache<>(Names::bytes);

  private static int bytes(List<Manifest> manifests) {
    return manifests.stream().mapToInt(manifest -> 80 + manifest.location().length()).sum();
  }

  /** For each file that is referred to, one who does. Refuses if a table cannot be read. */
  Map<StoredFile, Referrer> find(
      List<StoredFile> files, List<Referrer> referrers, Cancellation cancellation) {
    Search search = new Search(files, cancellation);
    Parallel.forEach(
        referrers,
        cancellation::throwIfCancelled,
        referrer -> KnownTables.reading(referrer, () -> search.lookIn(referrer)));
    return search.found;
  }

  private final class Search {
    private final Map<String, List<StoredFile>> byName = new HashMap<>();
    private final Names wanted;
    private final Cancellation cancellation;
    private final Set<String> searched = ConcurrentHashMap.newKeySet();
    private final Map<StoredFile, Referrer> found = new ConcurrentHashMap<>();

    Search(List<StoredFile> files, Cancellation cancellation) {
      for (StoredFile file : files) {
        Locations.fileNames(file.location())
            .forEach(name -> byName.computeIfAbsent(name, key -> new ArrayList<>()).add(file));
      }
      this.wanted = new Names(files.stream().map(StoredFile::location).toList());
      this.cancellation = cancellation;
    }

    void lookIn(Referrer referrer) {
      String catalog = referrer.table().name().catalog();
      FileIO io = referrer.table().io();
      Contents contents =
          tables.get(
              catalog,
              referrer.table().metadataFile(),
              () -> contents(referrer, new ArrayList<>(), cancellation),
              Contents::whole);
      if (contents.names().meet(wanted)) {
        List<String> named = new ArrayList<>();
        contents = contents(referrer, named, cancellation);
        match(named, referrer);
      }
      for (Manifest manifest : contents.manifests()) {
        cancellation.throwIfCancelled();
        String key = catalog + "\n" + manifest.location();
        try {
          if (!searched.contains(key)
              && manifests
                  .get(
                      catalog,
                      manifest.location(),
                      () -> new Names(MetadataFiles.files(io, manifest)))
                  .meet(wanted)) {
            match(MetadataFiles.files(io, manifest), referrer);
          }
          if (referrer.kind() != Referrer.Kind.TABLE) {
            searched.add(key); // Branches and the versions of a foreign table share most manifests.
          }
        } catch (Damaged e) {
          // A table in use may be repaired. Of the others, what can be read is all that is left.
          if (referrer.kind() == Referrer.Kind.TABLE) {
            throw e;
          }
          LOG.debug("Part of {} is lost", referrer, e);
        }
      }
    }

    private void match(List<String> references, Referrer referrer) {
      for (String reference : references) {
        for (String name : Locations.fileNames(reference)) {
          byName.getOrDefault(name, List.of()).stream()
              .filter(
                  file -> !found.containsKey(file) && Locations.mayMean(reference, file.location()))
              .forEach(file -> found.putIfAbsent(file, referrer));
        }
      }
    }
  }

  /** Also puts the locations behind its names into {@code named}. */
  private Contents contents(Referrer referrer, List<String> named, Cancellation cancellation) {
    TablePointer table = referrer.table();
    Set<Manifest> all = new LinkedHashSet<>();
    Map<String, Damaged> damagedFolders = new HashMap<>();
    named.add(table.metadataFile());
    try {
      TableMetadata metadata = referrer.metadata();
      MetadataFiles.named(metadata).forEach(file -> named.add(file.location()));
      // An encrypted table has only files that were written for it.
      boolean encrypted = metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY);
      for (Snapshot snapshot : encrypted ? List.<Snapshot>of() : metadata.snapshots()) {
        cancellation.throwIfCancelled();
        String list = Objects.requireNonNullElse(snapshot.manifestListLocation(), "");
        try {
          all.addAll(
              lists.get(
                  table.name().catalog(),
                  list,
                  () -> MetadataFiles.manifests(table.io(), snapshot)));
        } catch (Damaged e) {
          damagedFolders.put(folderOf(list), e);
        }
      }
    } catch (Damaged e) {
      damagedFolders.put(folderOf(table.metadataFile()), e);
    }
    if (referrer.kind() == Referrer.Kind.TABLE) {
      damagedFolders.forEach(
          (folder, damage) -> {
            LOG.warn(
                "{} is damaged, so every manifest in {} counts as its own: {}",
                referrer,
                folder,
                damage.getMessage());
            MetadataFiles.list(table.io(), folder, cancellation).stream()
                .map(FileInfo::location)
                .filter(
                    file -> file.endsWith(".avro") && !Locations.fileName(file).startsWith("snap-"))
                .forEach(file -> all.add(new Manifest(file, 0)));
          });
    }
    all.forEach(manifest -> named.add(manifest.location()));
    return new Contents(new Names(named), List.copyOf(all), damagedFolders.isEmpty());
  }

  private static String folderOf(String location) {
    return location.substring(0, location.lastIndexOf('/') + 1);
  }

  /** The hashes of some locations' file names. */
  private static final class Names {
    private final long[] hashes;

    Names(List<String> locations) {
      hashes =
          locations.stream()
              .flatMap(location -> Locations.fileNames(location).stream())
              .mapToLong(Names::hash)
              .sorted()
              .toArray();
    }

    private static long hash(String name) {
      CRC32 checksum = new CRC32();
      checksum.update(name.getBytes(StandardCharsets.UTF_8));
      return ((long) name.hashCode() << Integer.SIZE) | checksum.getValue();
    }

    boolean meet(Names other) {
      return hashes.length > other.hashes.length
          ? other.meet(this)
          : Arrays.stream(hashes).anyMatch(hash -> Arrays.binarySearch(other.hashes, hash) >= 0);
    }

    int bytes() {
      return Long.BYTES * hashes.length;
    }
  }
}
