package io.lakegate.sql.trino.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.sql.ListedFunction;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Trait;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The functions that Trino's clients may call. Those of an underscore are for rewrites only. */
public final class TrinoFunctions {
  static final TrinoFunctions ALL = new TrinoFunctions();

  private final Map<String, List<Entry>> byName = new TreeMap<>();
  private final Map<Entry, String> groups = new LinkedHashMap<>();
  private String group = "";

  /** The service that the table of functions loads, where an engine finds their Java code. */
  public static final class Entries implements FunctionTable.Extension {
    @Override
    public void addTo(FunctionTable table) {
      for (Entry entry : ALL.groups.keySet()) {
        table.add(entry.routine());
        if (entry.routine().runsInJava()) {
          table.add(entry.lenient());
        }
      }
    }
  }

  private TrinoFunctions() {
    group("General", GeneralFunctions::addTo);
    group(
        "Dates and times",
        DateFields::addTo,
        DateArithmetic::addTo,
        DateFormats::addTo,
        Moments::addTo);
    group("Strings", StringFunctions::addTo, Splitting::addTo);
    group("Regular expressions", RegexFunctions::addTo);
    group("Mathematics", MathFunctions::addTo, Rounding::addTo);
    group("JSON", JsonFunctions::addTo, StandardJson::addTo);
    group("Arrays", ArrayFunctions::addTo, Sequences::addTo);
    group("Maps", MapFunctions::addTo);
    group("Bytes, hashes and bits", BinaryFunctions::addTo);
    group("URLs", UrlFunctions::addTo);
    group("Aggregates", AggregateFunctions::addTo, Statistics::addTo);
    group("Window functions", WindowFunctions::addTo);
  }

  @SafeVarargs
  private void group(String title, Consumer<TrinoFunctions>... parts) {
    group = title;
    for (Consumer<TrinoFunctions> part : parts) {
      part.accept(this);
    }
  }

  Entry add(Routine.Kind kind, String signature) {
    Entry entry = new Entry(kind, signature);
    byName.computeIfAbsent(entry.signature().name(), name -> new ArrayList<>()).add(entry);
    groups.put(entry, group);
    return entry;
  }

  Entry scalar(String signature) {
    return add(Routine.Kind.SCALAR, signature);
  }

  Entry aggregate(String signature) {
    return add(Routine.Kind.AGGREGATE, signature);
  }

  void alias(String alias, String name) {
    byName.put(alias, named(name));
  }

  List<Entry> named(String name) {
    return byName.getOrDefault(name, List.of());
  }

  /** Every overload that a client can call by its name, in the order of the names. */
  public static List<ListedFunction> listed() {
    List<ListedFunction> all = new ArrayList<>();
    ALL.byName.forEach(
        (name, entries) -> {
          if (name.matches("[a-z]\\w*") && !name.equals("subscript")) {
            entries.forEach(entry -> all.add(listed(name, entry)));
          }
        });
    return all;
  }

  private static ListedFunction listed(String name, Entry entry) {
    List<TypePattern> parameters = entry.signature().parameters();
    return new ListedFunction(
        name,
        entry.signature().result().shown(parameters),
        parameters.stream().map(each -> each.shown(parameters)).collect(joining(", ")),
        entry.routine().kind().name().toLowerCase(Locale.ROOT),
        !entry.routine().has(Trait.VOLATILE),
        requireNonNull(ALL.groups.get(entry)));
  }
}
