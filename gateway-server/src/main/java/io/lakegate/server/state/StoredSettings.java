package io.lakegate.server.state;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.http.Json;
import io.lakegate.server.state.SettingVersion.Edit;
import io.lakegate.server.state.SettingVersion.Origin;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jdbi.v3.core.Handle;

/** The versions of the sections that can be edited. Each section keeps its newest thousand. */
public final class StoredSettings {
  private static final int VERSIONS_KEPT = 1000;
  private static final String LAST_FROM_FILE =
      "(SELECT max(version) FROM setting_versions WHERE section = ? AND origin = 'file')";

  private final StateDatabase database;
  private final InstantSource clock;

  StoredSettings(StateDatabase database, InstantSource clock) {
    this.database = database;
    this.clock = clock;
  }

  /** Adds a version unless the number of the newest one fails the test. */
  public Optional<SettingVersion> add(String section, Edit edit, LongPredicate follows) {
    return database
        .jdbi()
        .inTransaction(
            transaction ->
                follows.test(lock(transaction, section))
                    ? Optional.of(insert(transaction, section, edit))
                    : Optional.empty());
  }

  /** Adds a version if the file says something else than when it last made one. */
  public void addFromFile(String section, JsonNode document) {
    String sql = "SELECT * FROM setting_versions WHERE section = ? AND version = " + LAST_FROM_FILE;
    JsonNode asStored = Json.parse(document.toString());
    database.useTransaction(
        transaction -> {
          lock(transaction, section);
          if (select(transaction, sql, section, section).stream()
              .noneMatch(last -> last.document().equals(asStored))) {
            insert(transaction, section, new Edit(Origin.FILE, null, null, document));
          }
        });
  }

  /** Costs next to nothing when there is none, since every replica asks each second. */
  public Optional<SettingVersion> newestAfter(String section, long version) {
    return read("version > ? ORDER BY version DESC LIMIT 1", section, version).stream().findFirst();
  }

  public Optional<SettingVersion> find(String section, long version) {
    return read("version = ?", section, version).stream().findFirst();
  }

  /** Newest first. */
  public List<SettingVersion> below(String section, long version, int limit) {
    return read("version < ? ORDER BY version DESC LIMIT ?", section, version, limit);
  }

  private List<SettingVersion> read(String condition, Object... values) {
    String sql = "SELECT * FROM setting_versions WHERE section = ? AND " + condition;
    return database.withHandle(handle -> select(handle, sql, values));
  }

  /** Makes other writers of the section wait, and returns the number of its newest version. */
  private static long lock(Handle transaction, String section) {
    return StateDatabase.reserve(transaction, section, 0) - 1;
  }

  private SettingVersion insert(Handle transaction, String section, Edit edit) {
    long version = StateDatabase.reserve(transaction, section, 1);
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    transaction.execute(
        "INSERT INTO setting_versions VALUES (?, ?, ?, ?, ?, ?, ?)",
        section,
        version,
        StoredForms.micros(now),
        StoredForms.label(edit.origin()),
        edit.author(),
        edit.comment(),
        edit.document().toString());
    // Without the file's last version, the next start would take the file for changed.
    transaction.execute(
        "DELETE FROM setting_versions WHERE section = ? AND version <= ? AND version <> "
            + LAST_FROM_FILE,
        section,
        version - VERSIONS_KEPT,
        section);
    return new SettingVersion(
        version, now, edit.origin(), edit.author(), edit.comment(), edit.document());
  }

  private static List<SettingVersion> select(Handle handle, String sql, Object... values) {
    return handle.select(sql, values).map((row, context) -> version(row)).list();
  }

  private static SettingVersion version(ResultSet row) throws SQLException {
    return new SettingVersion(
        row.getLong("version"),
        StoredForms.instant(row, "created_at"),
        StoredForms.labelled(Origin.class, row.getString("origin")),
        row.getString("author"),
        row.getString("remark"),
        Json.parse(row.getString("document_json")));
  }
}
