package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Directive;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.WireType;
import io.lakegate.wire.postgres.type.Parameters;
import io.lakegate.wire.postgres.type.Utf8;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a Parse message made.
 *
 * @param query null for a statement with nothing in it; for a directive, the query inside it, if
 *     any
 * @param parameterOids as the client declared them, or else as inferred
 */
record Prepared(
    @Nullable PreparedQuery query, @Nullable Directive directive, List<Integer> parameterOids) {
  static final Prepared EMPTY = new Prepared(null, null, List.of());

  /** Bind counts its values in 16 bits. */
  private static final int MAX_PARAMETERS = 65_535;

  static Prepared of(QuerySession session, String sql, List<Integer> declaredOids) {
    List<ParsedStatement> statements = session.parse(sql);
    if (statements.isEmpty()) {
      return new Prepared(null, null, declaredOids);
    }
    if (statements.size() > 1) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "cannot insert multiple commands into a prepared statement");
    }
    Directive directive = statements.get(0).directive().orElse(null);
    ParsedStatement inner = directive == null ? statements.get(0) : directive.query();
    if (inner == null) {
      return new Prepared(null, directive, declaredOids);
    }
    List<DataType> declared = declaredOids.stream().map(Parameters::declaredType).toList();
    return of(session.prepare(inner, declared), directive, declaredOids);
  }

  static Prepared of(
      PreparedQuery query, @Nullable Directive directive, List<Integer> declaredOids) {
    List<DataType> types = query.parameterTypes();
    if (types.size() > MAX_PARAMETERS) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "a statement can have at most " + MAX_PARAMETERS + " parameters");
    }
    List<Integer> oids = new ArrayList<>(declaredOids);
    for (int i = 0; i < types.size(); i++) {
      if (i == oids.size()) {
        oids.add(WireType.of(types.get(i)).oid());
      } else if (Parameters.isUnspecified(oids.get(i))) {
        oids.set(i, WireType.of(types.get(i)).oid());
      }
    }
    return new Prepared(query, directive, oids);
  }

  /** The parsed text, which other prepared statements may have too. */
  Object source() {
    return Objects.requireNonNullElse(parsed(), this);
  }

  long weight() {
    ParsedStatement parsed = parsed();
    return parsed == null ? 0 : parsed.weight();
  }

  private @Nullable ParsedStatement parsed() {
    if (directive instanceof Directive.Prepare prepare) {
      return prepare.statement();
    }
    return query == null ? null : query.statement();
  }

  boolean isEmpty() {
    return query == null && directive == null;
  }

  /** None for a directive, whose columns depend on what it names. */
  List<Column> columns() {
    return query == null || directive != null ? List.of() : query.columns();
  }

  /** Reads a Bind message's parameter formats and values, as the session takes them. */
  List<@Nullable Object> readParameters(Frame frame, String name) {
    Formats formats = Formats.read(frame);
    int count = frame.uint16();
    if (!formats.fits(count)) {
      throw Frame.violation(
          "bind message has %d parameter formats but %d parameters"
              .formatted(formats.binary().size(), count));
    }
    if (count != parameterOids.size()) {
      throw Frame.violation(
          "bind message supplies %d parameters, but prepared statement \"%s\" requires %d"
              .formatted(count, name, parameterOids.size()));
    }
    List<DataType> types = query == null ? List.of() : query.parameterTypes();
    List<@Nullable Object> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      ByteBuffer bytes = frame.value();
      if (i >= types.size()) {
        continue; // declared, but of no use to the statement
      }
      if (bytes == null) {
        values.add(null);
      } else if (formats.isBinary(i)) {
        values.add(Parameters.decodeBinary(i + 1, parameterOids.get(i), types.get(i), bytes));
      } else {
        values.add(Utf8.decode(bytes));
      }
    }
    return values;
  }
}
