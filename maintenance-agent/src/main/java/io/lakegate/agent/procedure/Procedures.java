package io.lakegate.agent.procedure;

import io.lakegate.agent.config.TableNames;
import io.lakegate.agent.trash.Trash;
import io.lakegate.agent.work.MetadataSteps;
import io.lakegate.agent.work.Steps;
import io.lakegate.agent.work.TableMaintainer;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * Finds a procedure and its table, and runs it. A call does not wait for a mode, a window or quiet.
 */
public final class Procedures {
  public static final String RESTORE = "restore";
  private static final String REGISTER = "register_table";
  private static final Map<String, Procedure> ALL =
      Stream.of(
              CleanupProcedures.ALL,
              RewriteProcedures.ALL,
              RefProcedures.ALL,
              List.of(SimulateProcedure.PROCEDURE, registerTable(), restore(), AddFiles.SIGNATURE))
          .flatMap(List::stream)
          .collect(
              Collectors.toMap(
                  Procedure::name, procedure -> procedure, (first, second) -> first, TreeMap::new));

  private final Lakehouse lake;
  private final Steps steps;
  private final Trash trash;
  private final Function<TableState, TableMaintainer> maintainers;

  public Procedures(
      Lakehouse lake, Function<TableState, TableMaintainer> maintainers, Steps steps, Trash trash) {
    this.steps = steps;
    this.trash = trash;
    this.lake = lake;
    this.maintainers = maintainers;
  }

  /** Each procedure that needs no session, in order, with the names of its arguments. */
  public static Map<String, List<String>> signatures() {
    Map<String, List<String>> signatures = new TreeMap<>();
    ALL.forEach((name, procedure) -> signatures.put(name, procedure.parameters()));
    signatures.remove(AddFiles.NAME);
    return signatures;
  }

  /** The columns of a procedure's result, whatever its arguments. */
  public static List<Column> columns(String procedure) {
    return named(procedure).columns();
  }

  /** Returns rows in the Java classes of {@link TypeKind}. Fails with {@link GatewayException}. */
  public List<List<@Nullable Object>> call(Invocation call, Cancellation cancellation) {
    Procedure procedure = named(call.procedure());
    Arguments arguments = new Arguments(call, procedure.parameters());
    boolean dryRun = arguments.flag("dry_run").orElse(false);
    String given = arguments.required("table", Arguments::text);
    List<TableName> meanings = meanings(lake, call.catalog(), given);
    if (procedure.name().equals(RESTORE)) {
      return StorageErrors.translating(() -> restore(call, arguments, meanings, cancellation));
    } else if (procedure.name().equals(REGISTER)) {
      lake.registerTable(meanings.get(0), arguments.required("metadata_file", Arguments::text));
    }
    TableState table = only(given, meanings, lake::state);
    return StorageErrors.translating(
        () ->
            maintainers
                .apply(table)
                .call(
                    dryRun,
                    cancellation,
                    job -> {
                      try {
                        return procedure.body().run(steps, job, arguments);
                      } finally {
                        if (job.mayHaveChanged()) {
                          call.wrote().run();
                        }
                      }
                    }));
  }

  /** Runs {@link AddFiles} as part of a statement's transaction. */
  public List<List<@Nullable Object>> addFiles(
      Invocation call, LakeView view, Cancellation cancellation) {
    Arguments arguments = new Arguments(call, AddFiles.SIGNATURE.parameters());
    String given = arguments.required("table", Arguments::text);
    TableName table = only(given, meanings(lake, call.catalog(), given), view::state).name();
    return StorageErrors.translating(
        () -> new AddFiles(arguments, table, view, cancellation).run());
  }

  private static TableState only(
      String given, List<TableName> meanings, Function<TableName, Optional<TableState>> lookUp) {
    List<TableState> found =
        meanings.stream().flatMap(name -> lookUp.apply(name).stream()).toList();
    if (found.isEmpty()) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_TABLE, "table \"" + given + "\" does not exist");
    } else if (found.size() > 1) {
      throw new GatewayException(
              ErrorCode.INVALID_NAME,
              "\"" + given + "\" may mean " + found.get(0).name() + " or " + found.get(1).name())
          .withHint("Call the procedure in the table's own catalog, with the table's full name.");
    }
    return found.get(0);
  }

  private List<List<@Nullable Object>> restore(
      Invocation call, Arguments arguments, List<TableName> meanings, Cancellation cancellation) {
    Trash.Item restored =
        trash.restore(
            meanings,
            arguments.text("id").orElse(null),
            old -> arguments.text("rename_to").map(given -> renamed(lake, old, given)).orElse(old),
            cancellation,
            call.wrote());
    TableName name = restored.table();
    return Procedure.row(
        restored.id(),
        restored.kind(),
        name.catalog(),
        name.schema(),
        name.name(),
        restored.files(),
        restored.bytes());
  }

  /** The name that {@code rename_to} gives a table, which stays in its catalog. */
  public static TableName renamed(Lakehouse lake, TableName old, String given) {
    TableName name = meanings(lake, old.catalog(), given).get(0);
    if (!name.catalog().equals(old.catalog())) {
      throw Arguments.invalid(
          "rename_to must be in the table's own catalog, \"" + old.catalog() + "\"");
    }
    return name;
  }

  /** Every table that a call's arguments may mean. The table is each procedure's first argument. */
  public static List<TableName> tables(
      Lakehouse lake,
      String catalog,
      List<@Nullable Object> positional,
      Map<String, @Nullable Object> named) {
    return Stream.concat(
            positional.stream().limit(1),
            named.keySet().stream()
                .filter(name -> name.toLowerCase(Locale.ROOT).equals("table"))
                .map(named::get))
        .flatMap(
            given ->
                given instanceof String text && text.contains(".")
                    ? meanings(lake, catalog, text).stream()
                    : Stream.empty())
        .toList();
  }

  /** A first part may be a catalog or the top of a nested schema. */
  private static List<TableName> meanings(Lakehouse lake, String catalog, String given) {
    List<String> parts = TableNames.parts(given);
    if (parts.size() < 2) {
      throw new GatewayException(
          ErrorCode.INVALID_NAME, "\"" + given + "\" lacks a schema: write 'schema." + given + "'");
    }
    int last = parts.size() - 1;
    List<TableName> meanings = new ArrayList<>();
    if (last > 1 && lake.catalogs().contains(parts.get(0))) {
      meanings.add(
          new TableName(parts.get(0), String.join(".", parts.subList(1, last)), parts.get(last)));
    }
    if (meanings.isEmpty() || !parts.get(0).equals(catalog)) {
      meanings.add(
          new TableName(catalog, String.join(".", parts.subList(0, last)), parts.get(last)));
    }
    return meanings;
  }

  private static Procedure named(String name) {
    Procedure procedure = ALL.get(name.toLowerCase(Locale.ROOT));
    if (procedure == null) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_FUNCTION, "procedure system." + name + " does not exist")
          .withHint("There are " + String.join(", ", ALL.keySet()) + ".");
    }
    return procedure;
  }

  /** Only its signature is used, since its table need not exist and so has no job. */
  private static Procedure restore() {
    return new Procedure(
        RESTORE,
        List.of("table", "id", "rename_to"),
        Stream.concat(
                Procedure.columns(DataType.TEXT, "id kind catalog_name schema_name table_name")
                    .stream(),
                Procedure.columns(DataType.BIGINT, "files bytes").stream())
            .toList(),
        (steps, job, arguments) -> {
          throw new IllegalStateException("A restore is no job");
        });
  }

  private static Procedure registerTable() {
    return new Procedure(
        REGISTER,
        List.of("table", "metadata_file"),
        Procedure.columns(
            DataType.BIGINT, "current_snapshot_id total_records_count total_data_files_count"),
        (steps, job, arguments) -> {
          MetadataSteps.noteRegistered(job, arguments.required("metadata_file", Arguments::text));
          Snapshot current = job.load().currentSnapshot();
          Map<String, String> summary =
              current == null || current.summary() == null ? Map.of() : current.summary();
          return Procedure.row(
              current == null ? null : current.snapshotId(),
              PropertyUtil.propertyAsNullableLong(summary, SnapshotSummary.TOTAL_RECORDS_PROP),
              PropertyUtil.propertyAsNullableLong(summary, SnapshotSummary.TOTAL_DATA_FILES_PROP));
        });
  }
}
