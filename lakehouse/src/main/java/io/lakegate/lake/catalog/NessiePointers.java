package io.lakegate.lake.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.NessieApiV1;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.client.config.NessieClientConfigSources;
import org.projectnessie.error.NessieNotFoundException;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.EntriesResponse;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Reference;

/** The tables on all of Nessie's branches and tags, of which Iceberg's catalog shows one. */
final class NessiePointers {
  private static final int KEYS_PER_REQUEST = 250;
  private static final int REMEMBERED_POINTERS = 100_000;

  private final String name;
  private final @Nullable String ownRef;
  private final FileIO io;
  private final NessieApiV1 api;

  /** By a commit's hash, which fixes them. */
  private final Cache<String, Map<ContentKey, String>> metadataFiles =
      Caffeine.newBuilder()
          .maximumWeight(REMEMBERED_POINTERS)
          .weigher((String hash, Map<ContentKey, String> files) -> files.size() + 1)
          .build();

  /** Takes the catalog's properties, which may leave out the prefix of the client's keys. */
  NessiePointers(String name, Map<String, String> properties, FileIO io) {
    this.name = name;
    this.ownRef = properties.get("ref");
    this.io = io;
    NessieClientBuilder client =
        NessieClientBuilder.createClientBuilderFromSystemSettings(
            NessieClientConfigSources.mapConfigSource(properties)
                .fallbackTo(key -> properties.get(key.replace("nessie.", ""))));
    boolean first =
        "1".equals(properties.get("client-api-version"))
            || properties.getOrDefault(CatalogProperties.URI, "").matches(".*/v1/?");
    this.api = first ? client.build(NessieApiV1.class) : client.build(NessieApiV2.class);
  }

  List<TablePointer> all(LakeCatalog catalog) {
    String own = ownRef != null ? ownRef : catalog.read(() -> api.getConfig().getDefaultBranch());
    List<TablePointer> found = new ArrayList<>();
    for (Reference ref : catalog.read(this::references)) {
      String hash = String.valueOf(ref.getHash());
      Map<ContentKey, String> files = metadataFiles.getIfPresent(hash);
      if (files == null) {
        files = catalog.read(() -> tablesOn(ref));
        metadataFiles.put(hash, files);
      }
      String branch = ref.getName().equals(own) ? null : ref.getName();
      files.forEach(
          (key, file) -> found.add(new TablePointer(nameOf(key), branch, file, io, null)));
    }
    return found;
  }

  private List<Reference> references() {
    try {
      return api.getAllReferences().stream().toList();
    } catch (NessieNotFoundException e) {
      throw new UncheckedIOException(e);
    }
  }

  private TableName nameOf(ContentKey key) {
    return new TableName(name, String.join(".", key.getNamespace().getElements()), key.getName());
  }

  private Map<ContentKey, String> tablesOn(Reference ref) {
    Map<ContentKey, String> files = new HashMap<>();
    try {
      List<ContentKey> keys =
          api.getEntries().reference(ref).stream()
              .filter(entry -> entry.getType().equals(Content.Type.ICEBERG_TABLE))
              .map(EntriesResponse.Entry::getName)
              .toList();
      for (List<ContentKey> some : Lists.partition(keys, KEYS_PER_REQUEST)) {
        api.getContent()
            .reference(ref)
            .keys(some)
            .get()
            .forEach((key, table) -> files.put(key, ((IcebergTable) table).getMetadataLocation()));
      }
    } catch (NessieNotFoundException e) {
      // It may have been merged first, into a branch that was read before.
      throw new GatewayException(
          ErrorCode.IO_ERROR,
          "Nessie's reference \"" + ref.getName() + "\" was deleted while it was being read",
          e);
    }
    return files;
  }

  void close() {
    api.close();
  }
}
