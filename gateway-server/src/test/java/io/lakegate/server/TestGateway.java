package io.lakegate.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.reload.ConfigWatcher;
import io.lakegate.server.wiring.Gateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * A gateway in this process, on free ports. Unless the extra YAML says otherwise it has the users
 * {@code ana} (an admin) and {@code bob}, whose password is {@link #PASSWORD}, and the endpoint
 * {@code lakegate} over the catalog {@code lake}. Its result cache is off, so that an engine runs
 * every query.
 */
public final class TestGateway implements AutoCloseable {
  public static final String PASSWORD = "correct horse";

  private static final String USERS =
      "users: {ana: {password: %1$s, admin: true}, bob: {password: %1$s}}\n".formatted(PASSWORD);

  private final Gateway gateway;
  private final Path folder;

  private TestGateway(Gateway gateway, Path folder) {
    this.folder = folder;
    this.gateway = gateway;
  }

  public static TestGateway start(Path folder) {
    return start(folder, "");
  }

  /** Starting again on the same folder, after {@link #close}, is a restart. */
  public static TestGateway start(Path folder, String yaml) {
    return new TestGateway(
        Gateway.start(ConfigFile.parse(complete(folder, yaml), folder).config()), folder);
  }

  /** As {@link #start}, from a file that {@link #rewrite} can change. */
  public static TestGateway following(Path folder, String yaml) throws IOException {
    ConfigWatcher.Source file = ConfigWatcher.Source.read(write(folder, yaml), Map.of());
    Gateway gateway = Gateway.start(file.atStart().config());
    gateway.follow(file);
    return new TestGateway(gateway, folder);
  }

  public void rewrite(String yaml) throws IOException {
    write(folder, yaml);
  }

  private static Path write(Path folder, String yaml) throws IOException {
    Path draft = Files.writeString(folder.resolve("draft.yaml"), complete(folder, yaml));
    return Files.move(draft, folder.resolve("lakegate.yaml"), StandardCopyOption.ATOMIC_MOVE);
  }

  private static String complete(Path folder, String yaml) {
    String users = yaml.contains("users:") ? "" : USERS;
    String cache = yaml.contains("result-cache:") ? "" : "result-cache: {enabled: false}\n";
    return "listen: {postgres: 0, admin: 0}\n"
        + users
        + cache
        + TestState.yaml(folder, yaml)
        + yaml;
  }

  public Gateway gateway() {
    return gateway;
  }

  public Connection connect() throws SQLException {
    return connect("ana", "lakegate");
  }

  /** The endpoint may be followed by the driver's options: {@code lakegate?prepareThreshold=1}. */
  public Connection connect(String user, String endpoint) throws SQLException {
    String name = endpoint.split("\\?")[0];
    String url = gateway.jdbcUrl(name) + endpoint.substring(name.length());
    return DriverManager.getConnection(url, user, PASSWORD);
  }

  public static void execute(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Each row as its columns' text, with {@code |} between and {@code null} for NULL. */
  public static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  public static List<String> rows(ResultSet result) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  /** Asserts that a statement fails with a SQLSTATE and a message that holds the words. */
  public static void assertFails(Connection connection, String sql, String state, String... words) {
    SQLException failure = catchThrowableOfType(SQLException.class, () -> execute(connection, sql));
    assertThat((Throwable) failure).as(sql).isNotNull();
    assertThat(failure.getSQLState()).as("%s: %s", sql, failure.getMessage()).isEqualTo(state);
    Stream.of(words).forEach(word -> assertThat(failure.getMessage()).contains(word));
  }

  @Override
  public void close() {
    gateway.close();
  }
}
