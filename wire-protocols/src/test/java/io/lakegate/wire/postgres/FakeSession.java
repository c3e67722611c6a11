package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Understands transaction control, {@code SET}, {@code DEALLOCATE}, {@code INSERT}, and {@code
 * SELECT} followed by one of: a number (that many rows), {@code $1} (its parameter), {@code
 * sample}, {@code wait} (until cancelled), {@code broken} (fails after a batch), {@code ragged},
 * {@code deep} (recurses that far) and {@code bug}.
 */
final class FakeSession implements QuerySession {
  private record Text(String sql) implements ParsedStatement {}

  private final FakeService service;
  private volatile CompletableFuture<Void> cancelled = new CompletableFuture<>();
  private TransactionState state = TransactionState.IDLE;
  private Map<String, String> settings =
      Map.of(
          "server_version",
          "15.0",
          "server_encoding",
          "UTF8",
          "client_encoding",
          "UTF8",
          "DateStyle",
          "ISO, MDY",
          "integer_datetimes",
          "on",
          "standard_conforming_strings",
          "on",
          "TimeZone",
          "UTC");

  FakeSession(FakeService service) {
    this.service = service;
  }

  @Override
  public List<ParsedStatement> parse(String sql) {
    return Stream.of(sql.replaceAll("--.*", "").split(";"))
        .filter(part -> !part.isBlank())
        .<ParsedStatement>map(part -> new Text(part.strip()))
        .toList();
  }

  @Override
  public PreparedQuery prepare(ParsedStatement statement, List<DataType> declared) {
    String sql = statement.sql();
    boolean inferred = declared.isEmpty() || declared.get(0).is(TypeKind.UNKNOWN);
    List<DataType> parameters =
        sql.contains("$1") ? List.of(inferred ? DataType.BIGINT : declared.get(0)) : List.of();
    if (!sql.startsWith("SELECT ")) {
      return new PreparedQuery(statement, parameters, List.of());
    }
    List<Column> columns =
        switch (argument(sql)) {
          case "nope" ->
              throw new GatewayException(ErrorCode.UNDEFINED_COLUMN, "no column nope")
                  .withHint("Try id.")
                  .at(8);
          case "sample" -> List.copyOf(service.sample.keySet());
          case "$1" -> List.of(new Column("echo", parameters.get(0)));
          case "ragged" ->
              List.of(new Column("lists", DataType.array(DataType.array(DataType.INTEGER))));
          default -> List.of(new Column("id", DataType.BIGINT));
        };
    return new PreparedQuery(statement, parameters, columns);
  }

  private static String argument(String sql) {
    return (sql + " -").split(" ")[1];
  }

  @Override
  public Outcome execute(ParsedStatement statement) {
    return execute(prepare(statement, List.of()), List.of());
  }

  @Override
  public Outcome execute(PreparedQuery query, List<Object> parameters) {
    cancelled = new CompletableFuture<>();
    String sql = query.statement().sql();
    String command = sql.split(" ")[0];
    if (state == TransactionState.FAILED && !command.equals("ROLLBACK")) {
      throw new GatewayException(ErrorCode.IN_FAILED_TRANSACTION, "transaction is aborted");
    }
    service.executed.add(sql);
    service.lastParameters = parameters;
    switch (command) {
      case "SELECT" -> {
        return new Outcome.Rows(
            "SELECT", new FakeStream(service, query.columns(), rows(argument(sql), parameters)));
      }
      case "INSERT" -> {
        return new Outcome.Done("INSERT", OptionalLong.of(3), List.of("three rows"));
      }
      case "DEALLOCATE" -> {
        return new Outcome.Deallocate(command, argument(sql).equals("ALL") ? null : argument(sql));
      }
      case "BEGIN" -> state = TransactionState.ACTIVE;
      case "COMMIT", "ROLLBACK" -> state = TransactionState.IDLE;
      case "SET" -> {
        settings = new HashMap<>(settings);
        settings.put(argument(sql), sql.substring(sql.lastIndexOf(' ') + 1).replace("'", ""));
      }
      default -> throw new GatewayException(ErrorCode.SYNTAX_ERROR, "syntax error");
    }
    return Outcome.Done.of(command);
  }

  private Stream<? extends List<?>> rows(String what, List<Object> parameters) {
    return switch (what) {
      case "$1" -> Stream.of(parameters);
      case "sample" -> Stream.of(new ArrayList<>(service.sample.values()));
      case "ragged" ->
          Stream.of(List.of(List.of(List.of(1))), List.of(List.of(List.of(1), List.of(2, 3))));
      case "broken" -> LongStream.iterate(1, id -> id + 1).mapToObj(FakeSession::failAfterOneBatch);
      case "deep" -> Stream.of(List.of(depth(50_000)));
      case "bottomless" -> Stream.of(List.of(depth(Integer.MAX_VALUE)));
      case "bug" -> throw new IllegalStateException("private detail");
      case "wait" -> {
        service.waiting.incrementAndGet();
        cancelled.join();
        service.waiting.decrementAndGet();
        throw new GatewayException(ErrorCode.QUERY_CANCELED, "cancelled");
      }
      default -> LongStream.rangeClosed(1, Long.parseLong(what)).mapToObj(List::of);
    };
  }

  private static List<Long> failAfterOneBatch(long id) {
    if (id > FakeStream.BATCH_ROWS) {
      throw new GatewayException(ErrorCode.DIVISION_BY_ZERO, "division by zero");
    }
    return List.of(id);
  }

  private static int depth(int levels) {
    return levels == 0 ? 0 : 1 + depth(levels - 1);
  }

  @Override
  public void cancel() {
    cancelled.complete(null);
  }

  @Override
  public void statementFailed() {
    if (state == TransactionState.ACTIVE) {
      state = TransactionState.FAILED;
    }
  }

  @Override
  public TransactionState transactionState() {
    return state;
  }

  @Override
  public ZoneId timeZone() {
    return ZoneId.of(settings.get("TimeZone"));
  }

  @Override
  public Map<String, String> reportedSettings() {
    return settings;
  }

  @Override
  public void close() {
    service.openSessions.decrementAndGet();
  }
}
