package io.lakegate.pipeline.catalog;

import io.lakegate.api.type.CatalogType;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.WireType;
import io.lakegate.sql.value.TypeNames;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A row of {@code pg_type}, from {@code types.txt}.
 *
 * @param element 0 unless this is an array
 * @param functions those for input, output, receive and send
 */
record PgType(
    String name,
    long oid,
    long array,
    long element,
    int length,
    String kind,
    String category,
    boolean preferred,
    String alignment,
    String storage,
    long collation,
    List<Function> functions,
    String sqlName) {

  /** A modifier counts the length word of a stored value. */
  private static final int HEADER = 4;

  private static final List<Function> ARRAY_FUNCTIONS =
      List.of(
          new Function("array_in", 750),
          new Function("array_out", 751),
          new Function("array_recv", 2400),
          new Function("array_send", 2401));

  static final List<PgType> ALL =
      Definition.resource("types.txt")
          .lines()
          .map(PgType::parse)
          .flatMap(type -> type.array == 0 ? Stream.of(type) : Stream.of(type, type.arrayType()))
          .toList();

  private static final Map<Long, PgType> BY_OID =
      ALL.stream().collect(Collectors.toUnmodifiableMap(PgType::oid, type -> type));

  record Function(String name, long oid) {}

  static Optional<PgType> withOid(long oid) {
    return Optional.ofNullable(BY_OID.get(oid));
  }

  /** The type in which values reach a client. */
  static PgType of(DataType type) {
    return withOid(CatalogType.isReference(type) ? type.precision() : WireType.of(type).oid())
        .orElseThrow();
  }

  /** Reads a name such as {@code integer[]} or {@code pg_catalog.numeric(10,2)}. */
  static Optional<PgType> named(String text) {
    String written =
        text.strip()
            .toLowerCase(Locale.ROOT)
            .replaceAll("\\([\\d,\\s]*+\\)", "")
            .replaceAll("\\s+", " ");
    if (written.endsWith("[]")) {
      return named(written.replace("[]", "")).flatMap(element -> withOid(element.array));
    }
    String name = written.replaceFirst("^pg_catalog\\.", "").strip();
    String canonical = name.startsWith("\"") ? name.replace("\"", "") : TypeNames.canonical(name);
    return ALL.stream()
        .filter(type -> type.sqlName.equals(name))
        .findFirst()
        .or(() -> ALL.stream().filter(type -> type.name.equals(canonical)).findFirst());
  }

  /** As {@code format_type}. The modifier is -1 for none, and less if the caller gave none. */
  String format(int modifier) {
    if (element != 0) {
      return withOid(element).orElseThrow().format(modifier) + "[]";
    }
    int size = modifier - HEADER;
    return switch (name) {
      case "numeric" ->
          size < 0 ? sqlName : sqlName + "(" + (size >> 16) + "," + (size & 0xffff) + ")";
      case "varchar" -> size < 0 ? sqlName : sqlName + "(" + size + ")";
      case "bpchar" -> size >= 0 ? sqlName + "(" + size + ")" : modifier == -1 ? name : sqlName;
      case "time", "timestamp", "timestamptz" ->
          modifier < 0 ? sqlName : sqlName.replaceFirst(" ", "(" + modifier + ") ");
      default -> sqlName;
    };
  }

  boolean byValue() {
    return length > 0 && length <= Long.BYTES;
  }

  private PgType arrayType() {
    boolean pseudo = kind.equals("p");
    return new PgType(
        "_" + name,
        array,
        0,
        oid,
        -1,
        kind,
        pseudo ? "P" : "A",
        false,
        alignment.equals("d") ? "d" : "i",
        "x",
        collation,
        ARRAY_FUNCTIONS,
        sqlName + "[]");
  }

  private static PgType parse(String line) {
    String[] words = line.split(" ", 15);
    List<Function> functions =
        Stream.of(words)
            .skip(10)
            .limit(4)
            .map(word -> word.split(":", 2))
            .map(parts -> new Function(parts[0], Long.parseLong(parts[1])))
            .toList();
    return new PgType(
        words[0],
        Long.parseLong(words[1]),
        Long.parseLong(words[2]),
        0,
        Integer.parseInt(words[3]),
        words[4],
        words[5],
        words[6].equals("t"),
        words[7],
        words[8],
        Long.parseLong(words[9]),
        functions,
        words[14]);
  }
}
