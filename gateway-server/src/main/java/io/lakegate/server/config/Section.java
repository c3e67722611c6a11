package io.lakegate.server.config;

import io.lakegate.api.query.Amounts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * One mapping of the file. It reads typed values, gives each error its line, and notes every value
 * that it hands out, defaults included, so that {@code lakegate check} shows what the server uses.
 */
final class Section {
  private final ConfigSource source;
  private final String path;
  private final int line;
  private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
  private final Map<String, Object> effective = new LinkedHashMap<>();
  private final Map<String, Section> children = new LinkedHashMap<>();

  private Section(ConfigSource source, String path, int line, @Nullable Node node) {
    this.source = source;
    this.path = path;
    this.line = line;
    if (node instanceof MappingNode mapping) {
      mapping.getValue().forEach(this::add);
    } else if (node != null && !isEmpty(node)) {
      throw source.error(node, title() + " must hold keys, each written as \"key: value\"");
    }
  }

  static Section root(ConfigSource source) {
    return new Section(source, "", 1, source.parse().orElse(null));
  }

  private void add(NodeTuple entry) {
    if (!(entry.getKeyNode() instanceof ScalarNode key)) {
      throw source.error(entry.getKeyNode(), "a key in " + title() + " must be plain text");
    }
    NodeTuple earlier = entries.putIfAbsent(key.getValue(), entry);
    if (earlier != null) {
      throw source.error(
          key, pathOf(key.getValue()) + " is given twice; it is also on line " + lineOf(earlier));
    }
  }

  /** Refuses every other key. */
  Section only(String... keys) {
    return only(List.of(keys), "");
  }

  /** The advice is for a key that is no misspelling of a valid one. */
  Section only(List<String> valid, String advice) {
    entries.forEach(
        (key, entry) -> {
          if (!valid.contains(key)) {
            throw source.error(entry.getKeyNode(), unknownKey(key, valid, advice));
          }
        });
    return this;
  }

  /** Refuses these keys with nothing after them, where the default would lift a restriction. */
  Section filled(String... keys) {
    for (String key : keys) {
      if (entries.containsKey(key) && !has(key)) {
        throw error(key, "the value is missing; give one, or remove the key");
      }
    }
    return this;
  }

  /** As {@link #filled}, where an empty list or block would lift it too. */
  Section notEmpty(String... keys) {
    for (String key : keys) {
      if (isEmptyList(key)) {
        throw error(key, "this is empty, so it restricts nothing; fill it in, or remove the key");
      }
    }
    return this;
  }

  /** Holds a key that is a name against the parser of such names. */
  void checkKey(String key, Consumer<String> parser) {
    try {
      parser.accept(key);
    } catch (IllegalArgumentException e) {
      throw error(key, String.valueOf(e.getMessage()));
    }
  }

  private String unknownKey(String key, List<String> valid, String advice) {
    // In {password:secret} the whole entry is one key, which must not be echoed.
    int colon = key.indexOf(':');
    if (colon >= 0) {
      return "put a space after the colon of \"" + key.substring(0, colon) + "\" in " + title();
    }
    String remedy =
        Spelling.meant(key, valid)
            .map(meant -> "; did you mean \"" + meant + "\"?")
            .orElse(advice.isEmpty() ? "." : "; " + advice + ".");
    return "unknown key \"%s\" in %s%s The keys here are: %s"
        .formatted(key, title(), remedy, String.join(", ", valid));
  }

  List<String> keys() {
    return List.copyOf(entries.keySet());
  }

  boolean has(String key) {
    return valueOf(key) != null;
  }

  /** Whether the value is the word {@code null}, which YAML otherwise takes for no value. */
  boolean isWordNull(String key) {
    NodeTuple entry = entries.get(key);
    return entry != null
        && entry.getValueNode() instanceof ScalarNode word
        && word.getValue().equalsIgnoreCase("null");
  }

  /** Whether the key is there, with nothing in it. */
  boolean isEmptyList(String key) {
    return entries.containsKey(key) && holdsNothing(valueOf(key));
  }

  /** An absent or empty section has no keys. Several readers may share one. */
  Section section(String key) {
    Section child =
        children.computeIfAbsent(
            key,
            name -> new Section(source, pathOf(name), lineOf(entries.get(name)), valueOf(name)));
    effective.put(key, child.effective);
    return child;
  }

  /**
   * Reads a single value.
   *
   * @param parser throws {@link IllegalArgumentException} with the problem
   * @param shown the form in which {@code lakegate check} prints it
   */
  <T> Optional<T> optional(String key, Function<String, T> parser, Function<T, Object> shown) {
    Optional<T> value = Optional.ofNullable(valueOf(key)).map(node -> parse(key, node, parser));
    value.ifPresent(given -> effective.put(key, shown.apply(given)));
    return value;
  }

  <T> T value(String key, T fallback, Function<String, T> parser, Function<T, Object> shown) {
    effective.put(key, shown.apply(fallback));
    return optional(key, parser, shown).orElse(fallback);
  }

  String text(String key, String fallback) {
    return value(key, fallback, Values::notBlank, text -> text);
  }

  boolean flag(String key, boolean fallback) {
    return value(key, fallback, Values::parseFlag, flag -> flag);
  }

  int integer(String key, int fallback, int min, int max) {
    return value(key, fallback, text -> Values.parseInteger(text, min, max), number -> number);
  }

  /** Reads a constant of an enum, in any case. */
  <E extends Enum<E>> E choice(String key, E fallback) {
    return value(
        key, fallback, text -> Values.constant(fallback.getDeclaringClass(), text), Values::label);
  }

  long size(String key, long fallback) {
    return value(key, fallback, Units::parseSize, Amounts::size);
  }

  Duration time(String key, Duration fallback) {
    return value(key, fallback, Units::parseTime, Amounts::time);
  }

  Optional<Long> size(String key) {
    return optional(key, Units::parseSize, Amounts::size);
  }

  Optional<Duration> time(String key) {
    return optional(key, Units::parseTime, Amounts::time);
  }

  Path path(String key, String fallback) {
    return value(key, resolve(fallback), this::resolve, Path::toString);
  }

  /**
   * Reads every key, whatever its name, as text.
   *
   * @param shown makes of a key and its value the form that {@code lakegate check} prints
   */
  Map<String, String> texts(BinaryOperator<String> shown) {
    // {password:secret} is one key. This refuses it without echoing it.
    only(keys().stream().filter(key -> !key.contains(":")).toArray(String[]::new));
    Map<String, String> texts = new LinkedHashMap<>();
    for (String key : keys()) {
      texts.put(
          key,
          optional(key, text -> text, text -> shown.apply(key, text))
              .orElseThrow(() -> error(key, "the value is missing")));
    }
    return texts;
  }

  /** Reads the name of something that another section defines; the first of them by default. */
  String reference(String key, String kind, List<String> defined) {
    return value(
        key, defined.get(0), name -> Values.definedName(name, kind, defined), name -> name);
  }

  /** Reads a list of such names, or one alone; all of them by default. */
  List<String> references(String key, String kind, List<String> defined) {
    List<String> names =
        items(key).stream()
            .map(item -> parse(key, item, name -> Values.definedName(name, kind, defined)))
            .distinct()
            .toList();
    List<String> result = names.isEmpty() ? defined : names;
    effective.put(key, new ArrayList<>(result));
    return result;
  }

  /** Reads a list of values, or one alone; none by default. An empty list is an error. */
  <T> List<T> list(String key, Function<String, T> parser, Function<T, Object> shown) {
    if (isEmptyList(key)) {
      throw error(key, "give at least one value, or remove the key");
    }
    List<T> values = items(key).stream().map(item -> parse(key, item, parser)).distinct().toList();
    if (!values.isEmpty()) {
      effective.put(key, new ArrayList<>(values.stream().map(shown).toList()));
    }
    return values;
  }

  /** Reads a list of mappings. */
  List<Section> sections(String key) {
    if (has(key) && !(valueOf(key) instanceof SequenceNode)) {
      throw error(key, "expected a list, with a dash before each entry");
    }
    List<Section> listed = new ArrayList<>();
    for (Node item : items(key)) {
      String childPath = pathOf(key) + "[" + (listed.size() + 1) + "]";
      listed.add(new Section(source, childPath, ConfigSource.lineOf(item.getStartMark()), item));
    }
    effective.put(key, new ArrayList<>(listed.stream().map(Section::effective).toList()));
    return listed;
  }

  private List<Node> items(String key) {
    Node node = valueOf(key);
    if (node instanceof SequenceNode list) {
      return list.getValue();
    }
    return node == null ? List.of() : List.of(node);
  }

  /** Builds a module's record, and gives this section's line to whatever the record refuses. */
  <T> T validated(Supplier<T> constructor) {
    try {
      return constructor.get();
    } catch (IllegalArgumentException e) {
      throw source.error(line, title() + ": " + e.getMessage());
    }
  }

  ConfigException error(String key, String problem) {
    return source.error(lineOf(entries.get(key)), pathOf(key) + ": " + problem);
  }

  /** What stands at a path of keys, as it is written. It must have been read without error. */
  Optional<Object> written(String... keys) {
    Node node = valueOf(keys[0]);
    if (node != null && keys.length > 1) {
      return new Section(source, pathOf(keys[0]), line, node)
          .written(Arrays.copyOfRange(keys, 1, keys.length));
    }
    return Optional.ofNullable(node).map(value -> PlainValues.of(value, source));
  }

  /** The values handed out so far, as nested maps. */
  Map<String, Object> effective() {
    return effective;
  }

  private <T> T parse(String key, Node node, Function<String, T> parser) {
    if (!(node instanceof ScalarNode scalar)) {
      throw error(key, "expected a single value here");
    }
    try {
      return parser.apply(source.valueOf(scalar));
    } catch (IllegalArgumentException e) {
      throw source.error(node, pathOf(key) + ": " + e.getMessage());
    }
  }

  private @Nullable Node valueOf(String key) {
    NodeTuple entry = entries.get(key);
    return entry == null || isEmpty(entry.getValueNode()) ? null : entry.getValueNode();
  }

  private static boolean isEmpty(Node node) {
    return node.getTag().equals(Tag.NULL);
  }

  private static boolean holdsNothing(@Nullable Node node) {
    return node == null
        || (node instanceof SequenceNode list && list.getValue().isEmpty())
        || (node instanceof MappingNode mapping && mapping.getValue().isEmpty());
  }

  private int lineOf(@Nullable NodeTuple entry) {
    return entry == null ? line : ConfigSource.lineOf(entry.getKeyNode().getStartMark());
  }

  private String pathOf(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  private String title() {
    return path.isEmpty() ? "the file" : path;
  }

  private Path resolve(String text) {
    boolean inHome = text.equals("~") || text.startsWith("~/");
    String plain =
        inHome ? System.getProperty("user.home") + text.substring(1) : Values.notBlank(text);
    return source.folder().resolve(plain).normalize();
  }
}
