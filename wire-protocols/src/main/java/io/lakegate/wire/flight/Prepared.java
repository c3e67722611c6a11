package io.lakegate.wire.flight;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that a client has sent, and the parameters last bound to it. */
final class Prepared {
  private final @Nullable PreparedQuery described;
  private volatile Bindings bindings = Bindings.NONE;

  /** With null, a statement that has nothing in it. */
  private Prepared(@Nullable PreparedQuery described) {
    this.described = described;
  }

  static Prepared of(SessionCall work, String sql) {
    return new Prepared(
        work.run(
                session -> {
                  List<ParsedStatement> statements = session.parse(sql);
                  if (statements.size() > 1) {
                    throw new GatewayException(
                            ErrorCode.SYNTAX_ERROR, "a Flight SQL call takes one statement")
                        .withHint("Send each of them by itself.");
                  }
                  return statements.stream()
                      .findFirst()
                      .map(one -> session.prepare(one, List.of()));
                })
            .orElse(null));
  }

  long weight() {
    return described == null ? 0 : described.statement().weight();
  }

  List<Column> columns() {
    return described == null ? List.of() : described.columns();
  }

  List<DataType> parameterTypes() {
    return described == null ? List.of() : described.parameterTypes();
  }

  /** As {@link #bound} would give them, or else as they were first described. */
  List<Column> currentColumns(SessionCall work) {
    Bindings values = bindings;
    return values.types().size() == parameterTypes().size()
        ? bound(work, values).columns()
        : columns();
  }

  void bind(Bindings values) {
    bindings = values;
  }

  /** For a statement that was described a moment ago and has no parameters bound. */
  BoundQuery unbound() {
    requireValues(Bindings.NONE);
    return new BoundQuery(described, Bindings.NONE.rows());
  }

  BoundQuery bound(SessionCall work) {
    return bound(work, bindings);
  }

  /** Describes the statement anew: its tables may have changed, and its values have types now. */
  BoundQuery bound(SessionCall work, Bindings values) {
    requireValues(values);
    PreparedQuery first = described;
    return new BoundQuery(
        first == null
            ? null
            : work.run(session -> session.prepare(first.statement(), values.types())),
        values.rows());
  }

  private void requireValues(Bindings values) {
    if (values.types().size() != parameterTypes().size()) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_PARAMETER,
              "the statement has " + parameterTypes().size() + " parameters, and none is bound")
          .withHint("Prepare it and bind them. JSON's ? operator is written ?? here.");
    }
  }
}
