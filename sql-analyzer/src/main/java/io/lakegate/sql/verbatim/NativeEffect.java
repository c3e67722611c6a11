package io.lakegate.sql.verbatim;

import java.util.Set;

/**
 * What a statement in an engine's own dialect does.
 *
 * @param command its leading word in upper case; for {@code EXECUTE}, that of what it runs, if
 *     known
 * @param mayWrite false only if it is known to change nothing but the session
 */
public record NativeEffect(String command, boolean returnsRows, boolean mayWrite) {
  public boolean countsRows() {
    return Set.of("INSERT", "UPDATE", "DELETE", "MERGE").contains(command);
  }

  NativeEffect writing() {
    return new NativeEffect(command, returnsRows, true);
  }
}
