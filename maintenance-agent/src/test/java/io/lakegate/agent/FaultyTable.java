package io.lakegate.agent;

import io.lakegate.lake.catalog.TableStorage;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** A handle on a table whose storage and catalog fail when told to. */
final class FaultyTable {
  /** What can become of a commit. */
  enum Commit {
    FINE,
    REFUSED,
    /** The catalog applies it, and then refuses the client's own retry. */
    LANDS_BUT_REFUSED,
    LANDS_WITHOUT_REPLY,
    /** It lands, and the catalog then answers nothing more. */
    LANDS_AND_CATALOG_DIES,
    LOST
  }

  private FaultyTable() {}

  /** {@code storage} sees each location before it is used, and may throw. */
  static Table of(Table table, Supplier<Commit> commits, Consumer<String> storage) {
    TableOperations real = ((HasTableOperations) table).operations();
    SupportsPrefixOperations files =
        proxy(
            SupportsPrefixOperations.class,
            (SupportsPrefixOperations) table.io(),
            (method, arguments, call) -> {
              if (arguments != null && arguments[0] instanceof String location) {
                storage.accept(location);
              } else if (arguments != null && arguments[0] instanceof ManifestFile manifest) {
                storage.accept(manifest.path());
              }
              return call.call();
            });
    FileIO io = new TableStorage("lake", () -> files, TableStorage.of(table.io()).cache());
    AtomicBoolean dead = new AtomicBoolean();
    return new BaseTable(
        proxy(
            TableOperations.class,
            real,
            (method, arguments, call) -> {
              if (dead.get() && (method.equals("refresh") || method.equals("commit"))) {
                throw new IllegalStateException("injected: the catalog is down");
              }
              return switch (method) {
                case "io" -> io;
                case "commit" -> commit(commits.get(), call, dead);
                default -> call.call();
              };
            }),
        table.name(),
        report -> {});
  }

  private static Object commit(Commit fate, Callable<Object> call, AtomicBoolean dead)
      throws Exception {
    if (fate != Commit.REFUSED && fate != Commit.LOST) {
      call.call();
    }
    dead.set(fate == Commit.LANDS_AND_CATALOG_DIES);
    return switch (fate) {
      case FINE -> null;
      case REFUSED, LANDS_BUT_REFUSED, LANDS_AND_CATALOG_DIES ->
          throw new CommitFailedException("injected: 409");
      case LANDS_WITHOUT_REPLY, LOST -> throw new IllegalStateException("injected: 503");
    };
  }

  private interface Around {
    Object handle(String method, Object[] arguments, Callable<Object> call) throws Exception;
  }

  private static <T> T proxy(Class<T> type, T target, Around around) {
    return type.cast(
        java.lang.reflect.Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) ->
                around.handle(
                    method.getName(),
                    arguments,
                    () -> {
                      try {
                        return method.invoke(target, arguments);
                      } catch (java.lang.reflect.InvocationTargetException e) {
                        throw (Exception) e.getCause();
                      }
                    })));
  }
}
