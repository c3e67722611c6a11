package io.lakegate.lake.commit;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.ForwardingOperations;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Tables;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * One atomic change, and the new files that it brings: stage them, commit, close.
 *
 * <p>An error does not prove that a commit failed: the reply may have been lost, or a client's own
 * retry may have been refused because its first try landed. So each attempt that fails is resolved
 * against the catalog before Iceberg, or {@link #close}, can delete anything.
 *
 * <p>Any thread may stage files. The rest is for one thread.
 */
public final class Commit implements AutoCloseable {
  private static final int UPDATE_ATTEMPTS = 10;

  private static final Set<ErrorCode> REFUSALS =
      Set.of(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          ErrorCode.COMMIT_CONFLICT,
          ErrorCode.INVALID_NAME,
          ErrorCode.UNDEFINED_SCHEMA,
          ErrorCode.STATE_UNAVAILABLE);

  /** What became of a change. */
  public enum Outcome {
    LANDED,
    /** The table does not have it. */
    ABSENT,
    UNKNOWN
  }

  private final FileIO io;
  private final Set<String> staged = ConcurrentHashMap.newKeySet();
  private Outcome outcome = Outcome.ABSENT;

  public Commit(FileIO io) {
    this.io = io;
  }

  /** Takes charge of a new file, which need not exist yet. */
  public void stage(String location) {
    staged.add(location);
  }

  /** Deletes a staged file that the change can do without, unless the table may refer to it. */
  public void discard(String location) {
    if (outcome == Outcome.ABSENT && staged.remove(location)) {
      TableStorage.discard(io, location);
    }
  }

  public Outcome outcome() {
    return outcome;
  }

  /**
   * Sends the change once, and returns if it has landed, whatever the reply. After a refusal it
   * throws that, and may be called again.
   *
   * @param lookUp asks the catalog for the change
   * @throws CommitStateUnknownException if the change may have landed, or may yet
   */
  public void attempt(Runnable send, Supplier<Outcome> lookUp) {
    if (outcome != Outcome.ABSENT) {
      throw new IllegalStateException("A change that may have landed must not be sent again");
    }
    outcome = Outcome.UNKNOWN;
    try {
      once(send, lookUp);
      outcome = Outcome.LANDED;
    } catch (RuntimeException failure) {
      outcome = failure instanceof CommitStateUnknownException ? Outcome.UNKNOWN : Outcome.ABSENT;
      throw failure;
    }
  }

  /** As {@link #attempt}, for a caller that looks after the files itself. */
  public static void once(Runnable send, Supplier<Outcome> lookUp) {
    try {
      send.run();
    } catch (RuntimeException failure) {
      Outcome outcome = resolve(failure, lookUp);
      if (outcome == Outcome.ABSENT) {
        throw failure;
      } else if (outcome == Outcome.UNKNOWN) {
        throw failure instanceof CommitStateUnknownException
            ? failure
            : new CommitStateUnknownException(failure);
      }
    }
  }

  private static Outcome resolve(RuntimeException failure, Supplier<Outcome> lookUp) {
    try {
      Outcome found = lookUp.get();
      return found == Outcome.ABSENT && !isRefusal(failure) ? Outcome.UNKNOWN : found;
    } catch (RuntimeException e) {
      failure.addSuppressed(new IllegalStateException("The commit could not be looked up", e));
      return Outcome.UNKNOWN;
    }
  }

  /** Only a refusal rules out a request that is still on its way. */
  public static boolean isRefusal(RuntimeException failure) {
    return failure instanceof CleanableFailure
        || failure instanceof AlreadyExistsException
        || failure instanceof NamespaceNotEmptyException
        || failure instanceof UnsupportedOperationException
        || (failure instanceof GatewayException ours && REFUSALS.contains(ours.code()));
  }

  /**
   * A handle on a table whose commits, and those of its transactions, are {@link #attempt}s.
   *
   * @param checkBase sees what each attempt builds on, and may throw
   * @param reload gives the table as the catalog has it now
   */
  public Table guard(
      Table table, Consumer<TableMetadata> checkBase, Supplier<TableMetadata> reload) {
    return Tables.over(
        new ForwardingOperations(Tables.operations(table)) {
          @Override
          public void commit(TableMetadata base, TableMetadata updated) {
            checkBase.accept(base);
            attempt(
                () -> operations.commit(base, updated),
                () -> new MetadataChange(base, updated).outcomeIn(reload.get()));
          }
        },
        table.name());
  }

  /**
   * Makes a change through a {@link #guard}, on the newest state of the table that the handle has.
   *
   * @throws GatewayException with {@link ErrorCode#COMMIT_CONFLICT} or {@link
   *     ErrorCode#COMMIT_STATE_UNKNOWN}
   */
  public <T> T run(Table table, Consumer<TableMetadata> checkBase, Function<Table, T> change) {
    TableOperations operations = Tables.operations(table);
    String tableId = operations.current().uuid();
    Consumer<TableMetadata> sameTable =
        base -> requireUnchanged("the table's id", tableId, tableId == null ? null : base.uuid());
    try {
      operations.refresh();
      return change.apply(guard(table, sameTable.andThen(checkBase), operations::refresh));
    } catch (CommitStateUnknownException e) {
      throw new GatewayException(
          ErrorCode.COMMIT_STATE_UNKNOWN,
          "the catalog did not say whether the commit landed, so no file was deleted: "
              + StorageErrors.reason(e),
          e);
    } catch (NoSuchTableException e) {
      throw StorageErrors.translate(e);
    } catch (ValidationException | CommitFailedException e) {
      throw new GatewayException(
          ErrorCode.COMMIT_CONFLICT, "the table changed meanwhile: " + e.getMessage(), e);
    }
  }

  /** As {@link #run(Table, Consumer, Function)}, for a change that stages no file. */
  public static <T> T run(Table table, Function<Table, T> change) {
    return new Commit(table.io()).run(table, base -> {}, change);
  }

  /**
   * Commits what {@code change} makes of the newest metadata, unless it gives that back as it is.
   */
  @SuppressWarnings("ReferenceEquality")
  public static MetadataChange update(Table table, UnaryOperator<TableMetadata> change) {
    return run(
        table,
        guarded -> {
          for (int attempt = 1; ; attempt++) {
            TableMetadata base = Tables.metadata(guarded);
            TableMetadata updated = change.apply(base);
            try {
              if (updated != base) {
                Tables.operations(guarded).commit(base, updated);
              }
              return new MetadataChange(base, updated);
            } catch (CommitFailedException e) {
              if (attempt == UPDATE_ATTEMPTS) {
                throw e;
              }
            }
          }
        });
  }

  /** For a check of what an attempt builds on. */
  public static void requireUnchanged(
      String what, @Nullable Object planned, @Nullable Object found) {
    ValidationException.check(Objects.equals(planned, found), "%s is no longer the same", what);
  }

  /** Deletes the staged files if it is certain that the table does not refer to them. */
  @Override
  public void close() {
    staged.forEach(this::discard);
  }
}
