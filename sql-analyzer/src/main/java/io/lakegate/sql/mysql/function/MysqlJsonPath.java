package io.lakegate.sql.mysql.function;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.mysql.value.MysqlJson;
import io.lakegate.sql.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A path such as {@code $.items[0].name}, {@code $[last]}, {@code $.*} or {@code $**.id}. */
record MysqlJsonPath(List<Step> steps) {
  private static final int MAX_STEPS = 100;
  private static final String INDEX = "\\d{1,9}|last(?:\\s*-\\s*\\d{1,9})?";
  private static final Pattern NAME = Pattern.compile("[\\p{L}_$][\\p{L}\\p{N}_$]*");
  private static final Pattern STEP =
      Pattern.compile(
          "\\s*(?:(\\*\\*)|\\.\\s*(\\*|[\\p{L}_$][\\p{L}\\p{N}_$]*|\"(?:[^\"\\\\]|\\\\.)*+\")|\\[\\s*(?:\\*|("
              + INDEX
              + ")(?:\\s+to\\s+("
              + INDEX
              + "))?)\\s*])\\s*");

  sealed interface Step {}

  /** A null key stands for all. */
  record Member(@Nullable String key) implements Step {}

  /** A negative index counts from the end. */
  record Cells(int first, int last, boolean single, boolean all) implements Step {}

  record Descendants() implements Step {}

  static MysqlJsonPath parse(String written) {
    String text = written.strip();
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(text);
    int at = 1;
    while (text.startsWith("$")
        && at < text.length()
        && steps.size() < MAX_STEPS
        && step.region(at, text.length()).lookingAt()) {
      String key = step.group(2);
      if (key != null) {
        steps.add(
            new Member(key.equals("*") ? null : key.startsWith("\"") ? Json.asText(key) : key));
      } else if (step.group(3) != null) {
        steps.add(
            new Cells(
                index(step.group(3)),
                index(step.group(step.group(4) == null ? 3 : 4)),
                step.group(4) == null,
                false));
      } else {
        steps.add(step.group(1) == null ? new Cells(0, -1, false, true) : new Descendants());
      }
      at = step.end();
    }
    if (!text.startsWith("$") || at < text.length() || text.endsWith("**")) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR,
          "Invalid JSON path expression: the error is around character " + at);
    }
    return new MysqlJsonPath(steps);
  }

  private static int index(String text) {
    return text.startsWith("last")
        ? -1 - Integer.parseInt("0" + text.replaceAll("\\D", ""))
        : Integer.parseInt(text);
  }

  /** Whether it leads to at most one value. */
  boolean isSingle() {
    return steps.stream()
        .allMatch(
            step ->
                (step instanceof Member member && member.key() != null)
                    || (step instanceof Cells cells && cells.single()));
  }

  MysqlJsonPath requireSingle() {
    if (!isSingle()) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "here a JSON path may not have *, ** or a range");
    }
    return this;
  }

  /** A value in a document, and the path that leads to it. */
  record Place(String path, String json) {
    Stream<Place> members() {
      List<Json.Member> members = Json.members(json);
      boolean object = MysqlJson.is(json, "object");
      return IntStream.range(0, members.size())
          .mapToObj(
              i ->
                  object
                      ? member(members.get(i).key(), members.get(i).json())
                      : new Place(path + "[" + i + "]", members.get(i).json()));
    }

    Place member(String key, String value) {
      return new Place(path + "." + (NAME.matcher(key).matches() ? key : Json.quoted(key)), value);
    }

    Stream<Place> withDescendants() {
      return Stream.concat(Stream.of(this), members().flatMap(Place::withDescendants));
    }
  }

  List<String> find(String json) {
    return places(json).stream().map(Place::json).toList();
  }

  List<Place> places(String json) {
    List<Place> found = List.of(new Place("$", json));
    boolean descended = false;
    for (Step step : steps) {
      boolean wraps = !descended;
      Stream<Place> next = found.stream().flatMap(value -> inside(value, step, wraps));
      found = (descended ? next.distinct() : next).toList();
      descended |= step instanceof Descendants;
    }
    return found;
  }

  /** A value that is no array answers to {@code [0]} itself. */
  private static Stream<Place> inside(Place value, Step step, boolean wraps) {
    if (step instanceof Member member) {
      String key = member.key();
      return !MysqlJson.is(value.json(), "object")
          ? Stream.empty()
          : key == null
              ? value.members()
              : Stream.ofNullable(MysqlJson.fields(value.json()).get(key))
                  .map(json -> value.member(key, json));
    } else if (step instanceof Cells cells) {
      List<Place> elements =
          MysqlJson.is(value.json(), "array")
              ? value.members().toList()
              : wraps && !cells.all() ? List.of(value) : List.of();
      return IntStream.rangeClosed(
              Math.max(0, place(cells.first(), elements)),
              Math.min(elements.size() - 1, place(cells.last(), elements)))
          .mapToObj(elements::get);
    }
    return value.withDescendants();
  }

  /** Puts a value before the cell of an array that the path names, or at its nearer end. */
  String insert(String json, String value) {
    if (steps.isEmpty() || !(steps.get(steps.size() - 1) instanceof Cells cell)) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "the JSON path does not name a cell of an array");
    }
    return new MysqlJsonPath(steps.subList(0, steps.size() - 1))
        .edit(
            json,
            old -> {
              if (old == null || !MysqlJson.is(old, "array")) {
                return old;
              }
              List<String> elements = MysqlJson.elements(old);
              elements.add(
                  Math.max(0, Math.min(place(cell.first(), elements), elements.size())), value);
              return MysqlJson.array(elements);
            });
  }

  private static int place(int index, List<?> elements) {
    return index < 0 ? index + elements.size() : index;
  }

  /**
   * Takes the value at a place, or null if there is none, and gives the new one, or null for none.
   */
  interface Edit {
    @Nullable String of(@Nullable String old);
  }

  /** Only the last step may lead to a place that does not exist yet. */
  String edit(String json, Edit edit) {
    return Objects.requireNonNullElse(steps.isEmpty() ? edit.of(json) : edited(json, edit), json);
  }

  /** Null if the value itself is removed, as the only cell of the array that it stands for. */
  private @Nullable String edited(String json, Edit edit) {
    MysqlJsonPath rest = new MysqlJsonPath(steps.subList(1, steps.size()));
    Edit inner = steps.size() == 1 ? edit : old -> old == null ? null : rest.edited(old, edit);
    if (steps.get(0) instanceof Member member) {
      Map<String, String> fields = MysqlJson.fields(json);
      fields.compute(requireNonNull(member.key()), (key, old) -> inner.of(old));
      return MysqlJson.is(json, "object") ? MysqlJson.object(fields) : json;
    }
    List<String> elements = MysqlJson.elements(json);
    int index = place(((Cells) steps.get(0)).first(), elements);
    boolean exists = index >= 0 && index < elements.size();
    String value = inner.of(exists ? elements.get(index) : null);
    if (!MysqlJson.is(json, "array") && (exists || value == null)) {
      return exists ? value : json;
    }
    if (exists) {
      elements.remove(index);
    }
    if (value != null) {
      elements.add(Math.max(0, Math.min(index, elements.size())), value);
    }
    return MysqlJson.array(elements);
  }
}
