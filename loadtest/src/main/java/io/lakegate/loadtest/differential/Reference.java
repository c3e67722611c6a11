package io.lakegate.loadtest.differential;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakegate.loadtest.differential.Answer.Failure;
import io.lakegate.loadtest.differential.Answer.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The dialect's own server. Trino takes far longer over a query than the gateway does, so answers
 * can be kept in a file for later runs. They hold as long as the sample stays the same.
 */
public final class Reference {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Dialect dialect;
  private final Connection connection;
  private final @Nullable Path file;
  private final Map<Question, Answer> kept = new HashMap<>();
  private String setting = "";

  record Question(String setting, String sql) {}

  /** A line of the file. */
  record Entry(Question question, @Nullable Rows rows, @Nullable Failure failure) {}

  public Reference(Dialect dialect, Connection connection, @Nullable Path file) throws IOException {
    this.dialect = dialect;
    this.connection = connection;
    this.file = file;
    if (file != null && Files.exists(file)) {
      for (String line : Files.readAllLines(file)) {
        Entry entry = JSON.readValue(line, Entry.class);
        kept.put(entry.question, entry.rows == null ? requireNonNull(entry.failure) : entry.rows);
      }
    }
  }

  Answer answer(String setting, String sql) {
    Question question = new Question(setting, sql);
    Answer known = kept.get(question);
    try {
      return known == null ? keep(question, ask(question)) : known;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (SQLException e) {
      throw new IllegalStateException("the reference does not answer", e);
    }
  }

  private Answer ask(Question question) throws SQLException {
    if (!question.setting.equals(setting)) {
      apply(question.setting);
    }
    Answer answer = Answer.of(connection, question.sql, dialect);
    if (answer instanceof Failure) {
      // Throws if the server has gone away, which is no answer.
      apply(setting);
    }
    return answer;
  }

  private void apply(String newSetting) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(newSetting);
    }
    setting = newSetting;
  }

  private Answer keep(Question question, Answer answer) throws IOException {
    if (file != null) {
      Entry entry =
          answer instanceof Rows rows
              ? new Entry(question, rows, null)
              : new Entry(question, null, (Failure) answer);
      Files.writeString(file, JSON.writeValueAsString(entry) + "\n", CREATE, APPEND);
      kept.put(question, answer);
    }
    return answer;
  }
}
