package io.lakegate.server.privacy;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.SqlAnalyzer;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Decides what may be said and kept about one statement. A constant that meets a masked column is
 * as sensitive as the column, whoever sent it, so this goes by everyone's masks.
 */
public final class Discretion {
  private final GuardedLake lake;
  private final boolean mysql;

  /** The types of the masked values that the statement's constants may stand for. */
  private final Set<Type.TypeID> sensitiveTypes = EnumSet.noneOf(Type.TypeID.class);

  /** Until the statement is understood, any of its constants may be sensitive. */
  private boolean sensitive;

  private Exposure exposure = Exposure.OPEN;
  private boolean filterMayFail;

  public Discretion(GuardedLake lake, Caller caller) {
    this.lake = lake;
    this.mysql = caller.protocol().equals("mysql");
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
        sensitiveTypes.addAll(EnumSet.allOf(Type.TypeID.class));
        continue;
      }
      TableGuard guard = identity.under(lake.guards().everything());
      for (Schema schema : identity.schemas()) {
        for (NestedField column : schema.columns()) {
          if (guard.affects(column.fieldId())
              && (isNamed(column, parsed.sql()) || isUsedUnnamed(table.name(), column, analysis))) {
            sensitiveTypes.add(family(column.type()));
          }
        }
      }
    }
    sensitive &=
        !sensitiveTypes.isEmpty()
            || SqlAnalyzer.isArgumentList(parsed)
            || (statement instanceof Statement.CreateTable create
                && create.rows() != null
                && TableIdentity.of(create.table()).under(lake.guards().everything()).masksAny());
  }

  private static boolean isNamed(NestedField column, String sql) {
    return Pattern.compile(
            "(?<![\\p{L}\\p{N}_])" + Pattern.quote(column.name()) + "(?![\\p{L}\\p{N}_])",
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
    for (TableScan scan : analysis.facts().scans()) {
      if (scan.table().name().equals(table)
          && (scan.filterColumns().contains(column.fieldId())
              || scan.joinColumns().contains(column.fieldId()))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the statement's constants and parameters must not be stored. */
  public boolean isSensitive() {
    return sensitive;
  }

  /** The statement's text, as it may be stored. */
  public String storable(String sql) {
    return sensitive ? Constants.blanked(sql, mysql) : sql;
  }

  /**
   * The reads as they may be stored. A constant spreads to other tables by joins and unions, so
   * conditions are dropped by its type and not by its column.
   */
  public List<QueryEvent.Read> reads(List<ScanPlan> plans) {
    if (sensitiveTypes.isEmpty()) {
      return LakeView.reads(plans);
    }
    return plans.stream()
        .flatMap(plan -> plan instanceof FileScan files ? read(files) : Stream.empty())
        .toList();
  }

  private Stream<QueryEvent.Read> read(FileScan files) {
    ScanFilter kept =
        ScanFilter.onlyOn(files.scan().filter(), id -> isStorable(files.schema().findType(id)));
    return files.read().stream().map(read -> read.withFilter(kept));
  }

  /** A hash or the last four digits are compared as text, whatever the column's type. */
  private boolean isStorable(Type type) {
    return family(type) != Type.TypeID.STRING && !sensitiveTypes.contains(family(type));
  }

  static Type.TypeID family(Type type) {
    return switch (type.typeId()) {
      case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> Type.TypeID.DECIMAL;
      case DATE, TIMESTAMP -> Type.TypeID.TIMESTAMP;
      default -> type.typeId();
    };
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
    return error.hint().map(bare::withHint).orElse(bare).at(error.position());
  }
}
