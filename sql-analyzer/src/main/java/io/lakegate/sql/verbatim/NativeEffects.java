package io.lakegate.sql.verbatim;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.sql.verbatim.NativeLexer.Kind;
import io.lakegate.sql.verbatim.NativeLexer.Token;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells what one session's native statements do, without a grammar. It knows the forms that only
 * read, and takes all others for writes. It follows {@code PREPARE}, to know what a name stands
 * for.
 */
public final class NativeEffects {
  private static final Set<String> QUERIES = Set.of("SELECT", "VALUES", "TABLE");
  private static final Set<String> LISTINGS = Set.of("SHOW", "DESCRIBE", "DESC", "LIST");
  private static final Set<String> ON_SESSION =
      Set.of("USE", "SET", "RESET", "UNSET", "DEALLOCATE");

  /** Trino's table functions that hand their text to another database. */
  private static final Set<String> PASS_THROUGH =
      Set.of("QUERY", "NATIVE_QUERY", "RAW_QUERY", "PROCEDURE", "EXECUTE");

  /** Of Snowflake's {@code SYSTEM$} functions, many control tasks, pipes and the account. */
  private static final Set<String> SYSTEM_READS =
      Set.of(
          "SYSTEM$TYPEOF",
          "SYSTEM$WAIT",
          "SYSTEM$CLUSTERING_DEPTH",
          "SYSTEM$CLUSTERING_INFORMATION",
          "SYSTEM$EXPLAIN_PLAN_JSON",
          "SYSTEM$PIPE_STATUS",
          "SYSTEM$STREAM_HAS_DATA");

  private static final NativeEffect UNKNOWN_EXECUTE = new NativeEffect("EXECUTE", true, true);
  private static final int MAX_DEPTH = 8;
  private static final int MAX_PREPARED = 100;
  private static final int MAX_PREPARED_LENGTH = 20_000;

  private final EngineDialect dialect;

  /** Engines differ on the case of names, so one that is known in another case is not known. */
  private final Map<String, Prepared> prepared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private record Prepared(Token name, String sql, NativeEffect effect) {}

  public NativeEffects(EngineDialect dialect) {
    this.dialect = dialect;
  }

  public NativeEffect of(String sql) {
    return new Reading(sql, 0).script();
  }

  /** The first part of the property's name in {@code SET SESSION} or {@code RESET SESSION}. */
  public Optional<String> propertyOwner(String sql) {
    Reading reading = new Reading(sql, 0);
    return (reading.skip("SET") || reading.skip("RESET")) && reading.skip("SESSION")
        ? Optional.of(reading.token.text().toLowerCase(Locale.ROOT))
        : Optional.empty();
  }

  /** The text to ask for a statement's columns with. Trino cannot describe an {@code EXECUTE}. */
  public String describable(String sql) {
    Reading reading = new Reading(sql, 0);
    if (!reading.skip("EXECUTE") || reading.execute().mayWrite()) {
      return sql;
    }
    return Objects.requireNonNullElse(reading.executed, sql);
  }

  /** Runs a statement, and notes what it has prepared. Nothing is known of a name if it fails. */
  public <T> T run(String sql, Supplier<T> engine) {
    Reading reading = new Reading(sql, 0);
    if (!reading.skip("PREPARE")) {
      if (reading.token.is("EXECUTE") && Set.of("EXECUTE", "PREPARE").contains(of(sql).command())) {
        prepared.clear();
      } else if (reading.skip("DEALLOCATE") && reading.skip("PREPARE")) {
        prepared.remove(reading.token.text());
      }
      return engine.get();
    }
    Token name = reading.take();
    String body = reading.lexer.rest();
    NativeEffect effect = reading.skip("FROM") ? reading.script() : UNKNOWN_EXECUTE;
    prepared.remove(name.text());
    T result = engine.get();
    if (prepared.size() < MAX_PREPARED && sql.length() <= MAX_PREPARED_LENGTH) {
      prepared.put(name.text(), new Prepared(name, body, effect));
    }
    return result;
  }

  private final class Reading {
    private final NativeLexer lexer;
    private int depth;
    private Token token;
    private @Nullable String executed;
    private Token last = Token.END;
    private Token beforeLast = Token.END;

    /** Whether any token so far belongs to no plain read. */
    private boolean suspect;

    Reading(String sql, int depth) {
      this.lexer = new NativeLexer(sql, dialect);
      this.depth = depth;
      this.token = lexer.next();
    }

    /** The first statement gives the result, and any may write. */
    NativeEffect script() {
      NativeEffect first = statement();
      boolean writes = first.mayWrite();
      while (skipStatement()) {
        writes |= !token.equals(Token.END) && statement().mayWrite();
      }
      return writes ? first.writing() : first;
    }

    private NativeEffect statement() {
      while (token.is("(")) {
        take();
      }
      String command = take().word();
      if (QUERIES.contains(command) || ON_SESSION.contains(command)) {
        return new NativeEffect(command, QUERIES.contains(command), restIsSuspect());
      } else if (LISTINGS.contains(command) || command.equals("PREPARE")) {
        return new NativeEffect(command, LISTINGS.contains(command), restIsUnclear());
      }
      return switch (command) {
        case "WITH" -> with();
        case "EXPLAIN" -> explain();
        case "EXECUTE" -> execute();
        default -> new NativeEffect(command, false, true);
      };
    }

    /** What counts is the word after the last definition: Snowflake's may be {@code CALL}. */
    private NativeEffect with() {
      if (dialect == EngineDialect.TRINO
          && (skip("FUNCTION") || skip("SESSION"))
          && !token.is("AS")
          && !token.is("(")) {
        // Only a query can follow. The semicolons are those of a function's body.
        while (!token.equals(Token.END)) {
          take();
        }
        return new NativeEffect("WITH", true, suspect);
      }
      while (!atEnd()) {
        if (!token.is("(")) {
          take();
          continue;
        }
        skipParentheses();
        if (!token.is(",") && !token.is("AS")) {
          break;
        }
      }
      boolean query = QUERIES.contains(token.word()) || token.is("(");
      return new NativeEffect("WITH", true, restIsSuspect() || !query);
    }

    /** Trino runs what it analyzes, and then gives a write's count in place of the plan. */
    private NativeEffect explain() {
      boolean runs = skip("ANALYZE");
      if (!runs && token.is("(")) {
        take();
        runs = token.is("ANALYZE");
        while (runs && !atEnd() && !take().is(")")) {
          suspect |= token.is("(");
        }
      }
      if (!runs) {
        return new NativeEffect("EXPLAIN", true, restIsUnclear());
      }
      skip("VERBOSE");
      NativeEffect inner = ++depth > MAX_DEPTH ? UNKNOWN_EXECUTE : statement();
      return new NativeEffect("EXPLAIN", inner.returnsRows(), inner.mayWrite());
    }

    private NativeEffect execute() {
      Token name = take();
      NativeEffect inner = UNKNOWN_EXECUTE;
      if (name.is("IMMEDIATE") && token.kind() == Kind.STRING) {
        String text = take().text();
        // Snowflake's escapes can spell anything.
        if (depth < MAX_DEPTH && !(dialect == EngineDialect.SNOWFLAKE && text.contains("\\"))) {
          executed = text;
          inner = new Reading(text, depth + 1).script();
        }
      } else {
        Prepared known = prepared.get(name.text());
        if (known != null && known.name().equals(name)) {
          executed = known.sql();
          inner = known.effect();
        }
      }
      boolean whole = atEnd() || token.is("USING");
      if (!whole || inner.command().equals("DECLARE") || inner.command().equals("BEGIN")) {
        return UNKNOWN_EXECUTE;
      }
      // What it prepares is not followed, so it must not pass for harmless.
      return restIsSuspect() || inner.command().equals("PREPARE") ? inner.writing() : inner;
    }

    private void skipParentheses() {
      int open = 0;
      do {
        open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        take();
      } while (open > 0 && !atEnd());
    }

    private boolean restIsSuspect() {
      return restIsUnclear() || suspect;
    }

    private boolean restIsUnclear() {
      while (!atEnd()) {
        take();
      }
      return last.kind() == Kind.UNCLEAR;
    }

    private boolean skipStatement() {
      restIsUnclear();
      return skip(";");
    }

    private boolean atEnd() {
      return token.equals(Token.END) || token.is(";");
    }

    private boolean skip(String word) {
      boolean found = token.is(word);
      if (found) {
        take();
      }
      return found;
    }

    private Token take() {
      Token taken = token;
      token = lexer.next();
      suspect |= taken.kind() == Kind.UNCLEAR || hasEffect(taken);
      beforeLast = last;
      last = taken;
      return taken;
    }

    /** What can write from inside a query. */
    private boolean hasEffect(Token taken) {
      String name =
          taken.kind() == Kind.STRING && !beforeLast.is("IDENTIFIER")
              ? ""
              : taken.text().toUpperCase(Locale.ROOT);
      if (last.is(".")) {
        return (token.is("(")
                && PASS_THROUGH.contains(name)
                && beforeLast.text().equalsIgnoreCase("system"))
            || (dialect == EngineDialect.SNOWFLAKE
                && (name.equals("NEXTVAL") || name.startsWith("SYSTEM$")));
      }
      return (taken.is("INTO") && !last.is(":"))
          || (taken.is("PROCEDURE") && last.is("AS") && token.is("("))
          || (taken.is("DELETE") && token.is("FROM") && last.is("("))
          || (last.is("(")
              && beforeLast.is("AS")
              && taken.is("UPDATE")
              && token.kind() != Kind.SIGN)
          || (token.is("(")
              && (name.equals("GETNEXTVAL")
                  || (last.is("(") && beforeLast.is("TABLE") && PASS_THROUGH.contains(name))))
          || (name.startsWith("SYSTEM$") && !SYSTEM_READS.contains(name));
    }
  }
}
