package io.lakegate.api.session;

import java.util.Optional;

/** One statement whose syntax is right. Immutable. */
public interface ParsedStatement {
  /** The statement's own part of the client's text. */
  String sql();

  /** About how much of the heap it takes to keep the statement. */
  default long weight() {
    return Weights.ofTree(sql());
  }

  /** Present if the statement is for the protocol to carry out; a session refuses it. */
  default Optional<Directive> directive() {
    return Optional.empty();
  }
}
