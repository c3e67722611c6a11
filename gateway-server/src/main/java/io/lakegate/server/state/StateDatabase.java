package io.lakegate.server.state;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.RowMapper;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The connections to the state database, whose schema is brought up to date on opening. */
final class StateDatabase implements AutoCloseable {
  private static final int CONNECTIONS = 4;
  private static final int BUSY_TIMEOUT_MILLIS = 30_000;
  private static final int PAGE_ROWS = 2000;

  private final HikariDataSource pool;
  private final Jdbi jdbi;

  private StateDatabase(HikariDataSource pool) {
    this.pool = pool;
    this.jdbi = Jdbi.create(pool);
  }

  static StateDatabase openSqlite(Path file) {
    SQLiteConfig settings = new SQLiteConfig();
    settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
    settings.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    settings.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    SQLiteDataSource source = new SQLiteDataSource(settings);
    source.setUrl("jdbc:sqlite:" + file.toUri());

    // Flyway's default would let an older release run on a newer release's schema.
    Flyway.configure()
        .dataSource(source)
        .locations("classpath:io/lakegate/server/state")
        .failOnMissingLocations(true)
        .ignoreMigrationPatterns(new String[0])
        .load()
        .migrate();

    HikariConfig pool = new HikariConfig();
    pool.setPoolName("state");
    pool.setDataSource(source);
    pool.setMaximumPoolSize(CONNECTIONS);
    return new StateDatabase(new HikariDataSource(pool));
  }

  Jdbi jdbi() {
    return jdbi;
  }

  /** Reserves row numbers for a table until the transaction ends, and returns the first. */
  static long reserve(Handle transaction, String table, int count) {
    transaction.execute("UPDATE counters SET last_seq = last_seq + ? WHERE name = ?", count, table);
    return lastSeq(transaction, table) - count + 1;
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
    String sql = "SELECT * FROM " + table + " WHERE seq < ? ORDER BY seq DESC LIMIT ?";
    return jdbi.withHandle(
        handle ->
            handle
                .select(sql, below, PAGE_ROWS)
                .map((row, context) -> Map.entry(row.getLong("seq"), mapper.map(row, context)))
                .list());
  }

  @Override
  public void close() {
    pool.close();
  }
}
