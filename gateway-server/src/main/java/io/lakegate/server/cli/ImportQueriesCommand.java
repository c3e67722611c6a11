package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.http.Json;
import io.lakegate.server.telemetry.ExternalQuery;
import io.lakegate.server.telemetry.Receipt;
import io.lakegate.server.telemetry.Telemetry;
import io.lakegate.server.telemetry.file.ExportException;
import io.lakegate.server.telemetry.file.ExportFile;
import io.lakegate.sql.foreign.Dialect;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import-queries",
    description = "Add an exported query history to the workload from which layouts are chosen.",
    footer = {
      "%nExamples:",
      "  lakegate import-queries snowflake.csv --map-catalog ANALYTICS=prod",
      "  lakegate import-queries athena-*.jsonl.gz"
    })
final class ImportQueriesCommand implements Callable<Integer> {
  private static final int BATCH_QUERIES = 250;
  private static final int BATCH_CHARS = 500_000;

  @Mixin private AdminOptions admin = new AdminOptions();

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "CSV, JSON Lines or JSON; gzip is fine.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      description = "trino (also for Athena), snowflake or spark. Default: by the columns.")
  private @Nullable Dialect dialect;

  @Option(
      names = "--sql-column",
      paramLabel = "NAME",
      description = "Default: query_text, query, sql or the like.")
  private @Nullable String sqlColumn;

  @Option(
      names = "--map-catalog",
      paramLabel = "THEIRS=OURS",
      description = "The lake's catalog that a name in the file stands for. May be repeated.")
  private Map<String, String> catalogs = new HashMap<>();

  @Option(names = "--catalog", paramLabel = "NAME", description = "For rows that name none.")
  private @Nullable String catalog;

  @Option(names = "--schema", paramLabel = "NAME", description = "For rows that name none.")
  private @Nullable String schema;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "Of times that give none, in the file and in its SQL. Default: UTC.")
  private ZoneId zone = ZoneOffset.UTC;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "dmy or mdy, for dates such as 01/02/2026.")
  private ExportFile.@Nullable DateOrder dateOrder;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Of a file with no byte order mark. Default: UTF-8.")
  private Charset encoding = StandardCharsets.UTF_8;

  @Option(
      names = "--as-new",
      description = "Take the queries as having run just now, however old they are.")
  private boolean asNew;

  @Override
  public Integer call() {
    AdminClient client = admin.client();
    ExportFile.Options options =
        new ExportFile.Options(encoding, sqlColumn, dialect, dateOrder, zone, catalog, schema);
    List<ExportFile> exports =
        files.stream().map(file -> naming(file, () -> new ExportFile(file, options))).toList();
    List<ImportTally> tallies = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      Upload upload = new Upload(client, files.get(i), exports.get(i));
      tallies.add(naming(files.get(i), upload::run));
    }
    admin.print(
        Json.tree(tallies.stream().map(ImportTally::json).toList()),
        out -> tallies.forEach(tally -> tally.print(out)));
    return tallies.stream().allMatch(ImportTally::isFruitless) ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private static <T> T naming(Path file, Supplier<T> work) {
    try {
      return work.get();
    } catch (ExportException e) {
      throw new CommandFailure(TextTable.printable(file + ": " + e.getMessage()));
    }
  }

  /** Sends one file in batches. One that is cut short can simply be sent again. */
  private final class Upload implements ExportFile.Visitor {
    private final AdminClient client;
    private final ExportFile export;
    private final ImportTally tally;
    private final List<ExternalQuery> queries = new ArrayList<>();
    private final List<Long> lines = new ArrayList<>();
    private int chars;

    Upload(AdminClient client, Path file, ExportFile export) {
      this.client = client;
      this.export = export;
      this.tally =
          new ImportTally(file.toString(), export.dialect().name().toLowerCase(Locale.ROOT));
    }

    ImportTally run() {
      export.read(this);
      send();
      return tally;
    }

    @Override
    public void query(long line, ExternalQuery query) {
      queries.add(query);
      lines.add(line);
      chars += query.sql().length();
      if (queries.size() == BATCH_QUERIES || chars >= BATCH_CHARS) {
        send();
      }
    }

    @Override
    public void unreadable(long line, String reason) {
      tally.add(line, new Receipt(Receipt.Outcome.UNREADABLE, reason));
    }

    private void send() {
      JsonNode receipts =
          client.post(
              Telemetry.PATH + "/queries",
              new Telemetry.QueryImport(export.dialect(), zone.getId(), catalogs, asNew, queries));
      for (int i = 0; i < lines.size(); i++) {
        tally.add(lines.get(i), Json.parse(receipts.path(i).toString(), Receipt.class));
      }
      queries.clear();
      lines.clear();
      chars = 0;
    }
  }
}
