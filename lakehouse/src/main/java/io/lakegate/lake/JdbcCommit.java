package io.lakegate.lake;

import static java.util.Objects.requireNonNull;

import io.lakegate.lake.CommitPlan.TablePlan;
import io.lakegate.lake.catalog.DraftOperations;
import io.lakegate.lake.catalog.PointerSwap;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Any commit to one JDBC catalog: it writes the metadata files, and swaps all pointers at once. */
final class JdbcCommit {
  private static final Logger LOG = LoggerFactory.getLogger(JdbcCommit.class);
  private static final Pattern NUMBERED = Pattern.compile(".*/(\\d{1,9})-[^/]*");

  private final OpenCatalog catalog;
  private final PointerSwap swap;
  private final BiConsumer<FileIO, String> written;

  /** {@code written} hears of each new file. */
  JdbcCommit(OpenCatalog catalog, PointerSwap swap, BiConsumer<FileIO, String> written) {
    this.catalog = catalog;
    this.swap = swap;
    this.written = written;
  }

  /** Fails as {@link PointerSwap#commit} does. */
  void send(CommitPlan plan, TrashBin bin) {
    plan.newSchemas.forEach(schema -> swap.addSchema(schema.name()));
    plan.oldSchemas.forEach(schema -> swap.removeSchema(schema.name()));
    plan.tables.forEach(this::add);
    plan.views.forEach(this::add);
    plan.droppedViews.forEach((name, view) -> swap.remove(name, view.metadataFileLocation()));
    plan.droppedPointers.forEach((name, table) -> swap.remove(name, table.metadataFile()));
    if (!bin.take(List.copyOf(plan.droppedPointers.values()), this::swapped)) {
      throw new CommitFailedException("The catalog has changed");
    }
    try {
      for (TablePlan table : plan.tables) {
        CatalogUtil.deleteRemovedMetadataFiles(
            table.table().base().io(), table.base(), table.updated());
      }
      plan.droppedViews
          .values()
          .forEach(view -> CatalogUtil.dropViewMetadata(catalog.source().io(), view));
    } catch (RuntimeException e) {
      LOG.warn("Could not delete old metadata files: {}", e.toString());
    }
  }

  private boolean swapped() {
    try {
      catalog.change(swap::commit);
      return true;
    } catch (CommitFailedException e) {
      return false;
    }
  }

  private void add(TablePlan plan) {
    TableMetadata updated = plan.updated();
    String before = plan.table().origin() == null ? null : plan.base().metadataFileLocation();
    String after = before;
    if (plan.changesMetadata()) {
      FileIO io = plan.table().base().io();
      String codec =
          updated.property(
              TableProperties.METADATA_COMPRESSION, TableProperties.METADATA_COMPRESSION_DEFAULT);
      after =
          new DraftOperations(updated, io, 0)
              .metadataFileLocation(nextName(before) + TableMetadataParser.getFileExtension(codec));
      written.accept(io, after);
      TableMetadataParser.overwrite(updated, io.newOutputFile(after));
    }
    point(plan.table(), before, requireNonNull(after));
  }

  private void add(Pending.View view) {
    ViewMetadata base = view.base();
    String before = base == null ? null : base.metadataFileLocation();
    String after = before;
    if (view.redefined()) {
      ViewMetadata updated =
          base == null
              ? view.definition().at(catalog.source().viewLocation(view.name()).orElseThrow())
              : view.definition().replacing(base);
      after = updated.location() + "/metadata/" + nextName(before) + ".metadata.json";
      written.accept(catalog.source().io(), after);
      ViewMetadataParser.overwrite(updated, catalog.source().io().newOutputFile(after));
    }
    point(view, before, requireNonNull(after));
  }

  private void point(Pending relation, @Nullable String before, String after) {
    if (relation.name().equals(relation.origin())) {
      // Also where nothing changes, so that what the transaction has checked still holds.
      swap.update(relation.name(), requireNonNull(before), after);
      return;
    } else if (relation.origin() != null) {
      swap.remove(relation.origin(), requireNonNull(before));
    }
    swap.add(relation.name(), after, relation instanceof Pending.View);
  }

  /** As Iceberg names its metadata files. */
  private static String nextName(@Nullable String before) {
    Matcher numbered = NUMBERED.matcher(String.valueOf(before));
    int version = numbered.matches() ? Integer.parseInt(numbered.group(1)) + 1 : 0;
    return String.format(Locale.ROOT, "%05d-%s", version, UUID.randomUUID());
  }
}
