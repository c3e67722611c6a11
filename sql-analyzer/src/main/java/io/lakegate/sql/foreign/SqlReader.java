package io.lakegate.sql.foreign;

import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the scans of lake tables that another engine made for a statement. */
public final class SqlReader {
  /** Trino's own default limit. */
  public static final int MAX_LENGTH = 1_000_000;

  private SqlReader() {}

  /** Finds the lake's table or view that the parts of a name stand for. */
  public interface Tables {
    Optional<? extends Source> find(List<String> path);
  }

  public sealed interface Source {}

  public record Table(TableName name, TableSchema schema) implements Source {}

  /** The tables resolve the names in its text. */
  public record View(String sql, Dialect dialect, List<String> columns, Tables tables)
      implements Source {}

  /**
   * What a statement read.
   *
   * @param template its text without constants, comments and spacing
   * @param names all words and quoted names in it and in its views, in lower case
   */
  public record Reading(List<TableScan> scans, String template, Set<String> names) {}

  /**
   * Reads a statement, or several with semicolons between.
   *
   * @param prepared the text that {@code sql} runs, if that is an {@code EXECUTE}
   * @param ranAt gives {@code now()} and the session's time zone
   * @throws UnreadableSql if not even its tables can be made out
   */
  public static Reading read(
      String sql, @Nullable String prepared, Dialect dialect, ZonedDateTime ranAt, Tables tables) {
    if (sql.length() > MAX_LENGTH || (prepared != null && prepared.length() > MAX_LENGTH)) {
      throw new UnreadableSql("it is longer than a million characters");
    }
    WorkLimit effort = new WorkLimit();
    Statements statements = new Statements();
    List<TableRead> mentions = new ArrayList<>();
    try {
      for (Statements.Parsed parsed : statements.parse(sql, prepared, dialect)) {
        new QueryReader(tables, parsed.arguments(), statements, mentions, effort)
            .query(parsed.query(), new Scope(null))
            .columns()
            .forEach(column -> column.term().use());
      }
      return new Reading(
          mentions.stream().map(mention -> scan(mention, ranAt, effort)).toList(),
          String.join(" ", statements.words),
          Set.copyOf(statements.words));
    } catch (StackOverflowError e) {
      throw WorkLimit.tooComplex();
    }
  }

  private static TableScan scan(TableRead mention, ZonedDateTime ranAt, WorkLimit effort) {
    return new TableScan(
        TableRef.of(mention.name),
        mention.schema.columns().stream()
            .filter(each -> mention.projected.contains(each.id()))
            .toList(),
        new Filters(mention, ranAt, effort).filter(),
        mention.filtered,
        mention.joined,
        mention.grouped);
  }
}
