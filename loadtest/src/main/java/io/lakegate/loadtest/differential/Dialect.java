package io.lakegate.loadtest.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** How to read a dialect's answers. Its grammar and tables are in the folder of its name. */
public enum Dialect {
  POSTGRES("SET lakegate.engine = %s", Set.of("NUMERIC", "FLOAT8"), "FLOAT4") {
    private static final int FIRST_USER_OID = 16_384;

    /** Text and varchar differ in no way that a client acts on. */
    @Override
    String typeOf(ResultSet result, int column) throws SQLException {
      int oid = result.unwrap(PgResultSet.class).getColumnOID(column);
      return switch (oid) {
        case Oid.VARCHAR, Oid.NAME -> "TEXT";
        case Oid.VARCHAR_ARRAY -> "TEXT_ARRAY";
        default -> oid >= FIRST_USER_OID ? "RECORD" : Oid.toString(oid);
      };
    }

    /** A row value is announced as text: see docs/sql.md. */
    @Override
    boolean agreeInType(String given, String expected, boolean allNull) {
      return given.equals(expected) || (expected.startsWith("RECORD") && given.startsWith("TEXT"));
    }

    @Override
    String stateOf(SQLException error) {
      return String.valueOf(error.getSQLState());
    }
  },

  MYSQL("SET lakegate.engine = %s", Set.of("double"), "float") {
    private static final int NOT_SUPPORTED = 1235;
    private static final int UNKNOWN_ERROR = 1105;

    /** MySQL's family of types, and the one that stands for it here: see docs/mysql-sql.md. */
    private static final Set<String> STAND_INS =
        Set.of(
            "unsigned as decimal",
            "unsigned as integer",
            "decimal as integer",
            "time as text",
            "text as date",
            "text as datetime");

    @Override
    String typeOf(ResultSet result, int column) throws SQLException {
      String type = result.getMetaData().getColumnTypeName(column);
      return switch (type.replaceFirst("^(TINY|SMALL|MEDIUM|LONG|VAR)", "")) {
        case "BIGINT UNSIGNED" -> "unsigned";
        case "INT", "BIGINT", "INT UNSIGNED", "YEAR" -> "integer";
        case "DECIMAL", "DECIMAL UNSIGNED" -> "decimal";
        case "CHAR", "TEXT" -> "text";
        case "BINARY", "BLOB" -> "binary";
        case "DATETIME", "TIMESTAMP" -> "datetime";
        default -> type.toLowerCase(Locale.ROOT);
      };
    }

    @Override
    boolean agreeInType(String given, String expected, boolean allNull) {
      return allNull || given.equals(expected) || STAND_INS.contains(expected + " as " + given);
    }

    /** As the server sent it: the driver would reformat dates and numbers. */
    @Override
    @Nullable String valueOf(ResultSet result, int column, String type) throws SQLException {
      byte[] bytes = result.getBytes(column);
      if (bytes == null) {
        return null;
      }
      return type.equals("binary") ? HexFormat.of().formatHex(bytes) : new String(bytes, UTF_8);
    }

    @Override
    String stateOf(SQLException error) {
      return switch (error.getErrorCode()) {
        case NOT_SUPPORTED -> Answer.REFUSED;
        case UNKNOWN_ERROR -> Answer.INTERNAL;
        default -> String.valueOf(error.getSQLState());
      };
    }
  },

  TRINO("SET SESSION lakegate.engine = '%s'", Set.of("double"), "real") {
    private static final int NOT_SUPPORTED = 13;
    private static final int FIRST_INTERNAL = 0x10000;

    @Override
    String typeOf(ResultSet result, int column) throws SQLException {
      return result.getMetaData().getColumnTypeName(column);
    }

    /**
     * Trino has no SQLSTATEs. Its errors of arithmetic get the standard's, and others their code.
     */
    @Override
    String stateOf(SQLException error) {
      int code = error.getErrorCode();
      return switch (code) {
        case NOT_SUPPORTED -> Answer.REFUSED;
        case 7 -> "22023";
        case 8 -> "22012";
        case 9 -> "22018";
        case 19 -> "22003";
        case 28 -> "21000";
        default -> code >= FIRST_INTERNAL ? Answer.INTERNAL : "error " + code;
      };
    }
  };

  private final String engineChoice;
  private final String singleType;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<String> inexactTypes;

  Dialect(String engineChoice, Set<String> inexactTypes, String singleType) {
    this.engineChoice = engineChoice;
    this.inexactTypes = inexactTypes;
    this.singleType = singleType;
  }

  abstract String typeOf(ResultSet result, int column) throws SQLException;

  abstract String stateOf(SQLException error);

  boolean agreeInType(String given, String expected, boolean allNull) {
    return given.equals(expected);
  }

  @Nullable String valueOf(ResultSet result, int column, String type) throws SQLException {
    return result.getString(column);
  }

  /** By what share two values of a type may differ: 0 if their text must be the same. */
  double toleranceOf(String type) {
    return type.equals(singleType) ? 1e-6 : inexactTypes.contains(type) ? 1e-12 : 0;
  }

  public Grammar grammar() {
    return new Grammar(resource("grammar.txt") + resource("structure.txt"));
  }

  /** Makes the schema {@code random} anew, with the sample's tables, and goes there. */
  public void setUp(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (String sql : resource("sample.sql").split(";\n", 0)) {
        statement.execute(sql);
      }
    }
  }

  public void chooseEngine(Connection gateway, String engine) throws SQLException {
    try (Statement statement = gateway.createStatement()) {
      statement.execute(engineChoice.formatted(engine));
    }
  }

  private String resource(String file) {
    String path = "/differential/" + name().toLowerCase(Locale.ROOT) + "/" + file;
    try (InputStream in = requireNonNull(Dialect.class.getResourceAsStream(path), path)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
