package io.lakegate.sql.function;

import static java.util.Objects.requireNonNull;

import io.lakegate.sql.tree.Routine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Every function and operator that a statement may call. Nothing else reaches an engine. */
public final class FunctionTable {
  public static final FunctionTable POSTGRES = new FunctionTable();

  private final Map<String, List<Routine>> byName = new HashMap<>();
  private final Map<String, Routine> bySignature = new LinkedHashMap<>();

  /** Another dialect's entries, listed as a service so that the table need not know the dialect. */
  public interface Extension {
    void addTo(FunctionTable table);
  }

  private FunctionTable() {
    GeneralFunctions.addTo(this);
    CastFunctions.addTo(this);
    ArithmeticOperators.addTo(this);
    MathFunctions.addTo(this);
    StringFunctions.addTo(this);
    PatternFunctions.addTo(this);
    TimePrimitives.addTo(this);
    TimeOperators.addTo(this);
    TimeFields.addTo(this);
    TimeFunctions.addTo(this);
    ArrayFunctions.addTo(this);
    JsonFunctions.addTo(this);
    Aggregates.addTo(this);
    CatalogFunctions.addTo(this);
    SparkFunctions.addTo(this);
    ServiceLoader.load(Extension.class, Extension.class.getClassLoader())
        .forEach(extension -> extension.addTo(this));
  }

  /** Overloads that fit a call equally well are preferred in the order in which they are added. */
  public Routine add(Routine.Kind kind, String signature) {
    return add(new Routine(kind, signature));
  }

  public Routine add(Routine routine) {
    byName.computeIfAbsent(routine.name(), name -> new ArrayList<>()).add(routine);
    if (bySignature.put(routine.signature(), routine) != null) {
      throw new IllegalArgumentException("defined twice: " + routine);
    }
    return routine;
  }

  public Routine scalar(String signature) {
    return add(Routine.Kind.SCALAR, signature);
  }

  /** Gives all overloads of a function another name. */
  public void alias(String alias, String name) {
    byName.put(alias, named(name));
  }

  public List<Routine> named(String name) {
    return byName.getOrDefault(name, List.of());
  }

  public Routine withSignature(String signature) {
    return requireNonNull(bySignature.get(signature), signature);
  }

  /** The names that another dialect's clients may call, without that dialect's prefix. */
  public SortedSet<String> names(String prefix) {
    return byName.keySet().stream()
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The names that PostgreSQL's clients may call, aliases included. */
  public SortedSet<String> names() {
    return byName.keySet().stream()
        .filter(name -> !name.startsWith("_"))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
