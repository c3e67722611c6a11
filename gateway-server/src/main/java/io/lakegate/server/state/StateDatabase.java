package io.lakegate.server.state;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The connections to the state database, whose schema is brought up to date on opening. */
final class StateDatabase implements AutoCloseable {
  private static final int SQLITE_CONNECTIONS = 4;
  private static final int POSTGRES_CONNECTIONS = 8;
  private static final int BUSY_TIMEOUT_MILLIS = 30_000;
  private static final int CONNECT_SECONDS = 5;
  private static final int ANSWER_SECONDS = 20;
  private static final int PAGE_ROWS = 2000;

  private final HikariDataSource pool;

  /** Null for SQLite. */
  private final @Nullable Reachability server;

  private final Jdbi jdbi;

  private StateDatabase(HikariDataSource pool, @Nullable Reachability server) {
    this.pool = pool;
    this.server = server;
    this.jdbi = Jdbi.create((ConnectionFactory) this::connection).registerArgument(new Texts());
    jdbi.setHandleCallbackDecorator(StateDatabase::namingOutages);
  }

  static StateDatabase openSqlite(Path file) {
    SQLiteConfig settings = new SQLiteConfig();
    settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
    settings.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    settings.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    SQLiteDataSource source = new SQLiteDataSource(settings);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    migrate(source);
    return new StateDatabase(new HikariDataSource(poolOf(source, SQLITE_CONNECTIONS)), null);
  }

  static StateDatabase openPostgres(StateConfig.Postgres config) {
    // A migration may take long, or wait for the one that another replica is running.
    DataSource patient = postgres(config, 0);
    Jdbi.create(patient)
        .useTransaction(
            transaction -> {
              // Flyway's own lock does not cover its first look at an empty schema.
              transaction.execute("SELECT pg_advisory_xact_lock(hashtext('lakegate migrations'))");
              migrate(patient);
            });
    DataSource source = postgres(config, ANSWER_SECONDS);
    HikariConfig settings = poolOf(source, POSTGRES_CONNECTIONS);
    settings.setMinimumIdle(2);
    settings.setConnectionTimeout(CONNECT_SECONDS * 1000L);
    settings.setValidationTimeout(1000);
    // The stores lock rows and then read them, which a stricter default would turn into failures.
    settings.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    // A replica that freezes inside a transaction must not keep its locks from the others.
    settings.setConnectionInitSql("SET idle_in_transaction_session_timeout = '10s'");
    HikariDataSource pool = new HikariDataSource(settings);
    return new StateDatabase(
        pool, new Reachability(source, pool.getHikariPoolMXBean()::softEvictConnections));
  }

  /** The URL's own options override these. */
  private static DataSource postgres(StateConfig.Postgres config, int answerSeconds) {
    Properties options = new Properties();
    PGProperty.APPLICATION_NAME.set(options, "lakegate");
    PGProperty.CONNECT_TIMEOUT.set(options, CONNECT_SECONDS);
    PGProperty.LOGIN_TIMEOUT.set(options, CONNECT_SECONDS);
    PGProperty.SOCKET_TIMEOUT.set(options, answerSeconds);
    PGProperty.TCP_KEEP_ALIVE.set(options, true);
    // The details of an error quote rows, and those hold users' SQL.
    PGProperty.LOG_SERVER_ERROR_DETAIL.set(options, false);
    return new DriverDataSource(
        config.url(), Driver.class.getName(), options, config.user(), config.password());
  }

  private static void migrate(DataSource source) {
    // Flyway's default would let an older release run on a newer release's schema.
    Flyway.configure()
        .dataSource(source)
        .locations("classpath:io/lakegate/server/state")
        .failOnMissingLocations(true)
        // The schema may already hold something else, such as an Iceberg JDBC catalog.
        .baselineOnMigrate(true)
        .baselineVersion("0")
        .ignoreMigrationPatterns(new String[0])
        .load()
        .migrate();
  }

  private static HikariConfig poolOf(DataSource source, int connections) {
    HikariConfig settings = new HikariConfig();
    settings.setPoolName("state");
    settings.setDataSource(source);
    settings.setMaximumPoolSize(connections);
    return settings;
  }

  /** Gives every store's callers one error for a connection that breaks under them. */
  private static <R, X extends Exception> HandleCallback<R, X> namingOutages(
      HandleCallback<R, X> work) {
    return handle -> {
      try {
        return work.withHandle(handle);
      } catch (JdbiException e) {
        if (e.getCause() instanceof SQLException cause
            && String.valueOf(cause.getSQLState()).matches("(08|57).*")) {
          throw unavailable(cause);
        }
        throw e;
      }
    };
  }

  private Connection connection() {
    if (!isUp()) {
      throw unavailable(null);
    }
    try {
      return pool.getConnection();
    } catch (SQLException e) {
      throw unavailable(e);
    }
  }

  /** False from shortly after its server stops answering until shortly after it is back. */
  boolean isUp() {
    return server == null || server.isUp();
  }

  Jdbi jdbi() {
    return jdbi;
  }

  <T> T withHandle(Function<Handle, T> work) {
    return jdbi.withHandle(work::apply);
  }

  void useHandle(Consumer<Handle> work) {
    jdbi.useHandle(work::accept);
  }

  void useTransaction(Consumer<Handle> work) {
    jdbi.useTransaction(work::accept);
  }

  /** Any failure of the database becomes {@link ErrorCode#STATE_UNAVAILABLE}. */
  <T> T read(Function<Handle, T> work) {
    try {
      return jdbi.withHandle(work::apply);
    } catch (JdbiException e) {
      // The outer exception lists the statement's arguments, which hold users' SQL.
      throw unavailable(e.getCause());
    }
  }

  /** As {@link #read}, in a transaction that is on disk when this returns. */
  <T> T write(Function<Handle, T> work) {
    return read(handle -> handle.inTransaction(work::apply));
  }

  /** As {@link #write}, without waiting for the disk: a power cut may undo the last moments. */
  <T> T writeUnsynced(Function<Handle, T> work) {
    if (server != null) {
      return write(
          transaction -> {
            transaction.execute("SET LOCAL synchronous_commit = off");
            return work.apply(transaction);
          });
    }
    return read(
        handle -> {
          handle.execute("PRAGMA synchronous = NORMAL");
          try {
            return handle.inTransaction(work::apply);
          } finally {
            handle.execute("PRAGMA synchronous = FULL");
          }
        });
  }

  private static GatewayException unavailable(@Nullable Throwable cause) {
    return new GatewayException(
            ErrorCode.STATE_UNAVAILABLE,
            "this needs the state database, which is not available",
            cause)
        .withHint("Try again shortly. The server's log has the cause.");
  }

  /** Makes transactions that lock the same name run one after another, on every replica. */
  static void lock(Handle transaction, String name) {
    transaction.execute(
        "INSERT INTO counters VALUES (?, 0) ON CONFLICT (name) DO UPDATE SET last_seq = 0",
        "lock: " + name);
  }

  /** Reserves row numbers for a table until the transaction ends, and returns the first. */
  static long reserve(Handle transaction, String table, int count) {
    transaction.execute("UPDATE counters SET last_seq = last_seq + ? WHERE name = ?", count, table);
    return lastSeq(transaction, table) - count + 1;
  }

  /** Deletes all but the newest rows that a log has about one table of the lake. */
  static void keepNewest(Handle transaction, String log, String tableId, int rows) {
    String sql =
        """
        DELETE FROM %1$s WHERE table_id = ? AND seq <= (
          SELECT seq FROM %1$s WHERE table_id = ? ORDER BY seq DESC LIMIT 1 OFFSET ?)
        """;
    transaction.execute(sql.formatted(log), tableId, tableId, rows);
  }

  static long lastSeq(Handle handle, String table) {
    return handle
        .select("SELECT last_seq FROM counters WHERE name = ?", table)
        .mapTo(long.class)
        .one();
  }

  /** A table's rows, newest first, read a page at a time so that no connection stays taken. */
  <T> Stream<T> newestFirst(String table, RowMapper<T> mapper) {
    return Stream.iterate(
            page(table, Long.MAX_VALUE, mapper),
            page -> !page.isEmpty(),
            page -> page(table, page.get(page.size() - 1).getKey(), mapper))
        .flatMap(page -> page.stream().map(Map.Entry::getValue));
  }

  private <T> List<Map.Entry<Long, T>> page(String table, long below, RowMapper<T> mapper) {
    return jdbi.withHandle(handle -> new Selection(table).page(handle, below, PAGE_ROWS, mapper));
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
    pool.close();
  }

  /** PostgreSQL refuses a zero in text, and one client's would cost a whole batch of rows. */
  static String storable(String text) {
    return text.replace('\0', '\uFFFD');
  }

  private static final class Texts extends AbstractArgumentFactory<String> {
    Texts() {
      super(Types.VARCHAR);
    }

    @Override
    protected Argument build(String value, ConfigRegistry config) {
      return (position, statement, context) -> statement.setString(position, storable(value));
    }
  }
}
