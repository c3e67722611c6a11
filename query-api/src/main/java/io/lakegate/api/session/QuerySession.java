package io.lakegate.api.session;

import io.lakegate.api.access.Lease;
import io.lakegate.api.type.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One client's conversation with the gateway. Calls may block and come from one thread at a time;
 * only {@link #cancel} may overlap another. Failures are {@link
 * io.lakegate.api.error.GatewayException}s, and leave the session usable.
 */
public interface QuerySession extends AutoCloseable {
  /** Splits and parses a script. Empty when it holds nothing but comments and semicolons. */
  List<ParsedStatement> parse(String sql);

  /**
   * Resolves names and types. Runs nothing.
   *
   * @param declaredTypes the first parameters' types, with {@link DataType#UNKNOWN} for those to
   *     infer
   */
  PreparedQuery prepare(ParsedStatement statement, List<DataType> declaredTypes);

  /**
   * Runs a prepared statement. The result has the kinds of columns that were described, or the call
   * fails.
   *
   * @param parameters one for each parameter type: null, the Java value of its {@link
   *     io.lakegate.api.type.TypeKind}, or a {@code String} with its SQL text form
   */
  Outcome execute(PreparedQuery query, List<@Nullable Object> parameters);

  /** Runs a statement that has no parameters. */
  Outcome execute(ParsedStatement statement);

  /**
   * Has notices passed to a listener, which must get them to the client. It is called on the thread
   * that is executing the statement or reading its rows. Without a listener, a result that a row
   * limit cuts ends in an error, so that it cannot pass for a whole one.
   */
  default void onNotice(Consumer<Notice> listener) {}

  /** Says how the rows of a bulk load are fetched. Without an uploader, loads are refused. */
  default void onUpload(@Nullable Uploader uploader) {}

  /** Lists the session in {@code pg_stat_activity}, from where its user can stop it. */
  default void attach(Backend backend) {}

  /**
   * Counts a large message against the user's share of the heap, from its first bytes until it has
   * been handled. Any thread may call it, and it does not block.
   *
   * @throws io.lakegate.api.error.GatewayException if there is no room
   */
  default Lease receive(long bytes) {
    return Lease.NONE;
  }

  /**
   * As {@link #receive}, for a prepared statement or parameters that the protocol keeps. An object
   * that is kept several times counts once. The lease ends with the session at the latest.
   */
  default Lease keep(Object kept, long bytes) {
    return Lease.NONE;
  }

  /** Keeps the statements of one text while they run. Light ones are never turned away. */
  default Lease keep(List<ParsedStatement> script) {
    long bytes = script.stream().mapToLong(ParsedStatement::weight).sum();
    return bytes > Weights.LIGHT ? keep(script, bytes) : Lease.NONE;
  }

  /** Stops the statement that is running or whose rows are being read, if any. Does not block. */
  void cancel();

  /** Called for every error sent to the client, whatever its source: fails an open transaction. */
  void statementFailed();

  /**
   * Makes the next statements one transaction, as PostgreSQL does with those that come together. A
   * failure rolls it back, and {@code BEGIN} makes it an ordinary one. It does nothing inside one.
   */
  default void beginImplicitTransaction() {}

  /** Commits it, if it is still open. */
  default void endImplicitTransaction() {}

  /** An implicit transaction counts as none. */
  TransactionState transactionState();

  /** The zone in which to show instants. */
  ZoneId timeZone();

  /**
   * The settings that clients track, under PostgreSQL's names; the same object until one changes.
   */
  Map<String, String> reportedSettings();

  @Override
  void close();
}
