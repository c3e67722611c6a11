package io.lakegate.guard.privacy;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Decides what may be said and kept about one statement. A constant that meets a masked column is
 * as sensitive as the column, whoever sent it, so this goes by everyone's masks.
 */
public final class Redaction {
  private final GuardedLake lake;
  private final ClientDialect dialect;

  private final SensitiveTypes sensitiveTypes = new SensitiveTypes();

  /** Until the statement is understood, any of its constants may be sensitive. */
  private boolean sensitive;

  private Exposure exposure = Exposure.OPEN;
  private boolean filterMayFail;

  public Redaction(GuardedLake lake, ClientDialect dialect) {
    this.lake = lake;
    this.dialect = dialect;
    this.sensitive = lake.guards().masksAnything();
  }

  public GuardedLake lake() {
    return lake;
  }

  public void analyzed(ParsedStatement parsed, Analysis analysis) {
    filterMayFail = analysis.filterMayFail();
    if (lake.guards().everything().isEmpty()) {
      return;
    }
    List<TableState> tables = new ArrayList<>(lake.named());
    for (TableState table : tables) {
      Exposure own = lake.exposure(table.name());
      exposure = own.compareTo(exposure) > 0 ? own : exposure;
    }
    Statement statement = analysis.statement();
    if (statement instanceof Statement.Call call) {
      lake.called(call).forEach(name -> lake.unguarded().state(name).ifPresent(tables::add));
    }
    for (TableState table : tables) {
      TableIdentity identity;
      try {
        identity = lake.guards().identity(table);
      } catch (GatewayException e) {
        if (e.code() != ErrorCode.STATE_UNAVAILABLE) {
          throw e;
        }
        // Only others' masks are in question here, so the statement runs and no constant is kept.
        sensitiveTypes.addAll();
        continue;
      }
      sensitiveTypes.add(
          identity,
          lake.guards().everything(),
          column ->
              mentions(parsed.sql(), column.name())
                  || isUsedUnnamed(table.name(), column, analysis));
    }
    sensitive &=
        !sensitiveTypes.isEmpty()
            || SqlAnalyzer.isArgumentList(parsed)
            || (statement instanceof Statement.CreateTable create
                && create.rows() != null
                && TableIdentity.of(create.table()).under(lake.guards().everything()).masksAny());
  }

  static boolean mentions(String sql, String column) {
    return Pattern.compile(
            "(?<![\\p{L}\\p{N}_])" + Pattern.quote(column) + "(?![\\p{L}\\p{N}_])",
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
        .matcher(sql)
        .find();
  }

  /** An insert fills columns by position, and an alias or a natural join hides a name. */
  private static boolean isUsedUnnamed(TableName table, NestedField column, Analysis analysis) {
    StatementKind kind = analysis.facts().kind();
    if ((kind == StatementKind.INSERT || kind == StatementKind.MERGE)
        && analysis.facts().written().contains(table)) {
      return true;
    }
    return analysis.facts().scans().stream()
        .anyMatch(
            scan -> scan.table().name().equals(table) && SensitiveTypes.isCompared(column, scan));
  }

  /** Whether the statement's constants and parameters must not be stored. */
  public boolean isSensitive() {
    return sensitive;
  }

  /** The statement's text, as it may be stored. */
  public String storable(String sql) {
    return sensitive ? Constants.blanked(sql, dialect) : sql;
  }

  /** The reads as they may be stored. */
  public List<QueryEvent.Read> reads(List<ScanPlan> plans) {
    return sensitiveTypes.reads(plans);
  }

  /** Whether files, bytes and costs would tell the user about rows that a filter hides. */
  public boolean hidesFigures() {
    return exposure.compareTo(Exposure.FILTERED) >= 0;
  }

  /**
   * An error as it may be shown and logged. An engine's own words, which are in the cause, can
   * quote stored values, paths with partition values, and SQL with the key of the hash.
   */
  public GatewayException told(GatewayException error) {
    if (exposure == Exposure.OPEN) {
      return error;
    }
    boolean aboutValue = error.code().sqlState().startsWith("22");
    if (aboutValue && filterMayFail) {
      return new GatewayException(error.code(), "the statement failed on a value")
          .withHint("The value is withheld, because it may be of a row that a filter hides.");
    } else if (error.code() == ErrorCode.IO_ERROR
        || error.getMessage().toLowerCase(Locale.ROOT).contains("sha256(")) {
      return new GatewayException(
          error.code(),
          "the statement failed, for a cause that only a user without guards is told");
    }
    GatewayException bare = new GatewayException(error.code(), error.getMessage());
    bare = error.context().map(bare::within).orElse(bare);
    bare = error.violation().map(bare::about).orElse(bare);
    return error.hint().map(bare::withHint).orElse(bare).at(error.position());
  }
}
