package io.lakegate.lake;

import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Commit;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.ViewBuilder;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.iceberg.view.ViewOperations;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes, looks up and undoes {@link CommitStep}s, through Iceberg's catalogs. */
final class StepCalls {
  private static final Logger LOG = LoggerFactory.getLogger(StepCalls.class);

  /** A step, and the way to make it. */
  record Call(CommitStep step, Runnable send, Supplier<Commit.Outcome> lookUp) {
    /** As {@link Commit#once}. */
    void make() {
      Commit.once(send, lookUp);
    }
  }

  private final Lakehouse lakehouse;

  StepCalls(Lakehouse lakehouse) {
    this.lakehouse = lakehouse;
  }

  Call of(CommitStep step) {
    return new Call(
        step, () -> send(step), () -> isMade(step) ? Commit.Outcome.LANDED : Commit.Outcome.ABSENT);
  }

  private OpenCatalog catalog(CommitStep step) {
    return lakehouse.catalog(step.name().catalog());
  }

  boolean isMade(CommitStep step) {
    OpenCatalog catalog = catalog(step);
    TableName name = step.name();
    return switch (step.action()) {
      case CREATE_SCHEMA -> catalog.names().hasSchema(name.schemaName());
      case DROP_SCHEMA -> !catalog.names().hasSchema(name.schemaName());
      case CREATE_TABLE -> table(step, name).filter(now -> Creation.made(step, now)).isPresent();
      case UPDATE_TABLE ->
          table(step, name).filter(now -> TableUpdates.shows(step, now)).isPresent();
      case RENAME_TABLE ->
          !catalog.holds(name, step.id()) && catalog.holds(step.other(), step.id());
      case DROP_TABLE -> !catalog.holds(name, step.id());
      case RENAME_VIEW -> hasView(step, step.other());
      case DROP_VIEW -> !hasView(step, name);
      case PUT_VIEW ->
          catalog.loadView(name).map(StoredView::of).filter(view(step.redo())::isIn).isPresent();
    };
  }

  private Optional<TableMetadata> table(CommitStep step, TableName name) {
    return catalog(step).source().load(name).map(Tables::metadata);
  }

  private boolean hasView(CommitStep step, TableName name) {
    return catalog(step).loadView(name).filter(view -> view.uuid().equals(step.id())).isPresent();
  }

  private static StoredView view(String json) {
    return StoredView.of(ViewMetadataParser.fromJson(json));
  }

  private void send(CommitStep step) {
    OpenCatalog catalog = catalog(step);
    TableName name = step.name();
    switch (step.action()) {
      case CREATE_SCHEMA -> catalog.createSchema(name.schemaName());
      case CREATE_TABLE -> throw new CommitFailedException("%s was never created", name);
      case UPDATE_TABLE ->
          update(step, step.redo(), now -> TableUpdates.version(now).equals(step.id()));
      case RENAME_TABLE, RENAME_VIEW -> rename(step, name, step.other());
      case PUT_VIEW -> putView(step, step.redo(), step.undo().isEmpty());
      case DROP_VIEW -> {
        if (hasView(step, name)) {
          dropView(step);
        }
      }
      case DROP_TABLE -> catalog.dropTable(name, step.other(), step.id(), lakehouse.bin());
      case DROP_SCHEMA -> catalog.dropSchema(name.schemaName());
    }
  }

  /**
   * Does nothing if the step is not in effect.
   *
   * @throws ValidationException if it cannot be undone
   */
  void undo(CommitStep step) {
    if (!isMade(step)) {
      return;
    }
    OpenCatalog catalog = catalog(step);
    TableName name = step.name();
    switch (step.action()) {
      case CREATE_SCHEMA -> {
        try {
          catalog.dropSchema(name.schemaName());
        } catch (NamespaceNotEmptyException e) {
          LOG.info("The new schema {} stays, since others have begun to use it", name.schema());
        }
      }
      case CREATE_TABLE ->
          catalog
              .identity(name)
              .ifPresent(id -> catalog.dropTable(name, name, id, lakehouse.bin()));
      case UPDATE_TABLE -> update(step, step.undo(), now -> isNewest(step, now));
      case RENAME_TABLE, RENAME_VIEW -> rename(step, step.other(), name);
      case PUT_VIEW -> {
        if (step.undo().isEmpty()) {
          dropView(step);
        } else {
          putView(step, step.undo(), false);
        }
      }
      case DROP_VIEW, DROP_TABLE, DROP_SCHEMA ->
          throw new ValidationException("%s cannot be undone", step);
    }
  }

  private static boolean isNewest(CommitStep step, TableMetadata now) {
    Snapshot current = now.currentSnapshot();
    return TableUpdates.snapshot(step)
        .map(ours -> current != null && current.snapshotId() == ours)
        .orElse(true);
  }

  @SuppressWarnings("ReferenceEquality")
  private void update(CommitStep step, String updates, Predicate<TableMetadata> fits) {
    BaseTable table = catalog(step).source().load(step.name()).orElse(null);
    if (table == null || !fits.test(table.operations().current())) {
      throw new ValidationException("another writer has changed %s", step.name());
    }
    TableMetadata base = table.operations().current();
    TableMetadata updated = TableUpdates.apply(TableUpdates.fromJson(updates), base);
    if (updated != base) {
      table.operations().commit(base, updated);
    }
  }

  private void rename(CommitStep step, TableName from, TableName to) {
    boolean isView = step.action() == CommitStep.Action.RENAME_VIEW;
    OpenCatalog catalog = catalog(step);
    if (!(isView ? hasView(step, from) : catalog.holds(from, step.id()))) {
      throw new ValidationException("another writer has replaced %s", from);
    }
    TableIdentifier source = LakeCatalog.identifier(from);
    TableIdentifier target = LakeCatalog.identifier(to);
    catalog.change(
        () -> {
          if (isView) {
            catalog.views().renameView(source, target);
          } else {
            catalog.source().tables().renameTable(source, target);
          }
        });
  }

  private void dropView(CommitStep step) {
    OpenCatalog catalog = catalog(step);
    catalog.change(() -> catalog.views().dropView(LakeCatalog.identifier(step.name())));
  }

  private void putView(CommitStep step, String json, boolean isNew) {
    OpenCatalog catalog = catalog(step);
    TableIdentifier name = LakeCatalog.identifier(step.name());
    StoredView view = view(json);
    catalog.change(
        () -> {
          ViewCatalog views = catalog.views();
          if (!isNew) {
            ViewOperations operations = ((BaseView) views.loadView(name)).operations();
            ViewMetadata base = operations.current();
            operations.commit(base, view.replacing(base));
            return;
          }
          ViewBuilder builder =
              views
                  .buildView(name)
                  .withSchema(view.schema())
                  .withDefaultCatalog(view.defaultCatalog())
                  .withDefaultNamespace(view.defaultNamespace())
                  .withProperties(view.properties());
          view.sql().forEach(builder::withQuery);
          catalog.source().viewLocation(step.name()).ifPresent(builder::withLocation);
          builder.create();
        });
  }
}
