package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.where;
import static io.lakegate.sql.trino.function.StringFunctions.require;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.lakegate.sql.tree.Arguments;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes strings apart at a delimiter. */
final class Splitting {
  private Splitting() {}

  static void addTo(TrinoFunctions table) {
    table
        .scalar("split(varchar, varchar) array($1)")
        .duckdb(where("$2 <> ''", "string_split($1, $2)"))
        .java(call -> split(call.text(0), call.text(1), Integer.MAX_VALUE));
    table
        .scalar("split(varchar, varchar, bigint) array($1)")
        .java(call -> split(call.text(0), call.text(1), call.integer(2)));
    table
        .scalar("split_part(varchar, varchar, bigint) $1")
        .duckdb(where("$2 <> '' AND $3 > 0", "string_split($1, $2)[$3]"))
        .java(call -> part(call.text(0), call.text(1), call.integer(2)));
    table
        .scalar("split_to_map(varchar, varchar, varchar) map(varchar, varchar)")
        .java(
            call -> {
              Map<String, List<String>> entries = entries(call);
              require(
                  entries.values().stream().allMatch(values -> values.size() == 1),
                  "Duplicate keys are not allowed");
              return Maps.transformValues(entries, values -> values.get(0));
            });
    table
        .scalar("split_to_multimap(varchar, varchar, varchar) map(varchar, array(varchar))")
        .java(Splitting::entries);
  }

  private static List<String> split(String text, String delimiter, long limit) {
    require(limit > 0 && limit <= Integer.MAX_VALUE, "Limit must be a positive integer");
    require(!delimiter.isEmpty(), "The delimiter may not be the empty string");
    return Splitter.on(delimiter).limit((int) limit).splitToList(text);
  }

  private static @Nullable String part(String text, String delimiter, long number) {
    require(number > 0, "Index must be greater than zero");
    Stream<String> parts =
        delimiter.isEmpty()
            ? text.codePoints().mapToObj(Character::toString)
            : Splitter.on(delimiter).splitToStream(text);
    return parts.skip(number - 1).findFirst().orElse(null);
  }

  private static Map<String, List<String>> entries(Arguments call) {
    require(
        !call.text(1).equals(call.text(2)),
        "entryDelimiter and keyValueDelimiter must not be the same");
    require(!call.text(2).isEmpty(), "keyValueDelimiter is empty");
    List<String> pairs = split(call.text(0), call.text(1), Integer.MAX_VALUE);
    Map<String, List<String>> entries = new LinkedHashMap<>();
    for (String pair :
        pairs.subList(0, pairs.size() - (pairs.get(pairs.size() - 1).isEmpty() ? 1 : 0))) {
      List<String> sides = split(pair, call.text(2), 3);
      require(sides.size() == 2, "Key-value delimiter must appear exactly once in each entry");
      entries.computeIfAbsent(sides.get(0), key -> new ArrayList<>()).add(sides.get(1));
    }
    return entries;
  }
}
