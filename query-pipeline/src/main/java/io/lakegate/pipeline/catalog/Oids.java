package io.lakegate.pipeline.catalog;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;

/**
 * Gives each name an OID from its hash, which so is the same after a restart and on every replica.
 * Of two names with one hash, the one that is seen later takes the next free number. Thread-safe.
 */
final class Oids {
  /** Below this are PostgreSQL's own objects. Drivers keep OIDs in signed 32-bit integers. */
  private static final long FIRST = 16_384;

  private final Map<Object, Long> byName = new ConcurrentHashMap<>();
  private final Map<Long, Object> byOid = new ConcurrentHashMap<>();

  /** The name is a value whose text tells it from the names of other kinds of object. */
  long of(Object name) {
    return byName.computeIfAbsent(name, this::assign);
  }

  /** Empty if this process has not yet given the number to an object of this kind. */
  <T> Optional<T> name(long oid, Class<T> kind) {
    return Optional.ofNullable(byOid.get(oid)).filter(kind::isInstance).map(kind::cast);
  }

  static boolean isBuiltIn(long oid) {
    return oid < FIRST;
  }

  private long assign(Object name) {
    CRC32C hash = new CRC32C();
    hash.update(name.toString().getBytes(StandardCharsets.UTF_8));
    for (long probe = hash.getValue(); ; probe++) {
      long oid = FIRST + probe % (Integer.MAX_VALUE - FIRST);
      if (byOid.putIfAbsent(oid, name) == null) {
        return oid;
      }
    }
  }
}
