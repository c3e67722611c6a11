package io.lakegate.pipeline.session;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.pipeline.catalog.MysqlFacts;
import io.lakegate.sql.AnalysisContext;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The checks on system variables' values. One that would change an answer is honoured or refused.
 */
final class MysqlVariableChecks {
  static final String DEFAULT_MODES =
      "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION";
  static final String NO_BACKSLASH_ESCAPES = "NO_BACKSLASH_ESCAPES";

  /** The first three change the syntax. With the others, the strict checks hold as ever. */
  private static final List<String> MODES =
      List.of(
          ("PIPES_AS_CONCAT,ANSI_QUOTES,"
                  + NO_BACKSLASH_ESCAPES
                  + ","
                  + DEFAULT_MODES
                  + ",STRICT_ALL_TABLES,TRADITIONAL,IGNORE_SPACE,NO_AUTO_VALUE_ON_ZERO,NO_DIR_IN_CREATE"
                  + ",ALLOW_INVALID_DATES")
              .split(","));

  private static final Pattern OFFSET = Pattern.compile("([+-])(\\d{1,2}):([0-5]\\d)");
  private static final int MAX_OFFSET_HOURS = 14;

  private MysqlVariableChecks() {}

  static MysqlVariable.Check readOnly() {
    return (name, value, warn) -> {
      throw new GatewayException(
          ErrorCode.CANT_CHANGE_PARAMETER, "Variable '" + name + "' is a read only variable");
    };
  }

  /** Accepts no other value than the one that the gateway has. */
  static MysqlVariable.Check only(String supported, MysqlVariable.Check check) {
    return (name, value, warn) -> {
      if (!check.canonical(name, value, warn).equals(supported)) {
        throw invalid(name, value, supported);
      }
      return supported;
    };
  }

  /** For what drivers and dumps set as a matter of course, and which nothing here depends on. */
  static MysqlVariable.Check withoutEffect(String reason, MysqlVariable.Check check) {
    return (name, value, warn) -> {
      String canonical = check.canonical(name, value, warn);
      warn.accept("Variable '" + name + "' has no effect: " + reason);
      return canonical;
    };
  }

  static String flag(String name, String value) {
    return switch (value.toUpperCase(Locale.ROOT)) {
      case "1", "ON", "TRUE" -> "1";
      case "0", "OFF", "FALSE" -> "0";
      default -> throw invalid(name, value, "ON, OFF");
    };
  }

  static String number(String name, String value) {
    if (!value.matches("\\d{1,20}")) {
      throw invalid(name, value, "whole numbers from 0");
    }
    return new BigInteger(value).toString();
  }

  static String characterSet(String name, String value) {
    String set = value.toLowerCase(Locale.ROOT);
    // Both ask for results as they are stored, which is in UTF-8.
    if (name.equals("character_set_results")
        && (value.equals(AnalysisContext.NULL_VARIABLE) || set.equals("binary"))) {
      return set;
    }
    if (!Set.of("utf8mb4", "utf8mb3", "utf8").contains(set)) {
      throw invalid(name, value, "utf8mb4, utf8mb3");
    }
    return MysqlFacts.CHARACTER_SET;
  }

  static String collation(String name, String value, Consumer<String> warn) {
    String collation = value.toLowerCase(Locale.ROOT);
    if (!collation.matches("utf8(mb[34])?_\\w{1,50}")) {
      throw invalid(name, value, MysqlFacts.COLLATION);
    }
    if (!collation.endsWith("_bin")) {
      warn.accept("Collation " + collation + " is not applied: strings compare by their bytes");
    }
    return MysqlFacts.COLLATION;
  }

  static String sqlMode(String name, String value, Consumer<String> warn) {
    Set<String> asked = new HashSet<>(List.of(value.toUpperCase(Locale.ROOT).split("\\s*,\\s*")));
    asked.remove("");
    for (String mode : asked) {
      if (!MODES.contains(mode)) {
        throw invalid(name, mode, String.join(", ", MODES));
      }
    }
    if (!asked.containsAll(List.of(DEFAULT_MODES.split(",")))
        || asked.contains("ALLOW_INVALID_DATES")) {
      warn.accept(
          "Statements are checked as in the default strict sql_mode, whatever it is set to");
    }
    return MODES.stream().filter(asked::contains).collect(joining(","));
  }

  static String isolation(String name, String value) {
    return SettingChecks.isolation(name, value.replace('-', ' '))
        .replace(' ', '-')
        .toUpperCase(Locale.ROOT);
  }

  static String timeZone(String name, String value) {
    Matcher offset = OFFSET.matcher(value);
    if (offset.matches() && Integer.parseInt(offset.group(2)) <= MAX_OFFSET_HOURS) {
      return offset.group(1) + (offset.group(2).length() == 1 ? "0" : "") + value.substring(1);
    }
    return Stream.concat(Stream.of("SYSTEM"), ZoneId.getAvailableZoneIds().stream())
        .filter(value::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                invalid(
                    name, value, "SYSTEM, an offset such as +09:00, a name such as Europe/Paris"));
  }

  /** A checked zone as PostgreSQL spells it, where the sign of an offset counts westward. */
  static String postgresZone(String zone) {
    return switch (zone.charAt(0)) {
      case '+' -> "-" + zone.substring(1);
      case '-' -> "+" + zone.substring(1);
      default -> zone.equals("SYSTEM") ? "UTC" : zone;
    };
  }

  private static GatewayException invalid(String name, String value, String supported) {
    String shown = value.equals(AnalysisContext.NULL_VARIABLE) ? "NULL" : value;
    return new GatewayException(
            ErrorCode.INVALID_PARAMETER_VALUE,
            "Variable '" + name + "' can't be set to the value of '" + shown + "'")
        .withHint("Supported values: " + supported + ".");
  }
}
