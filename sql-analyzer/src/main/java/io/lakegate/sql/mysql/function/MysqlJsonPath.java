package io.lakegate.sql.mysql.function;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.mysql.value.MysqlJson;
import io.lakegate.sql.value.Errors;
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
  record Cells(int first, int last, boolean single) implements Step {}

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
                step.group(4) == null));
      } else {
        steps.add(step.group(1) == null ? new Cells(0, -1, false) : new Descendants());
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

  List<String> find(String json) {
    List<String> found = List.of(json);
    boolean descended = false;
    for (Step step : steps) {
      if (descended && step instanceof Descendants) {
        throw Errors.unsupported("a JSON path takes ** only once");
      }
      boolean wraps = !descended;
      found = found.stream().flatMap(value -> inside(value, step, wraps)).toList();
      descended |= step instanceof Descendants;
    }
    return found;
  }

  /** A value that is no array answers to {@code [0]} itself. */
  private static Stream<String> inside(String json, Step step, boolean wraps) {
    if (step instanceof Member member) {
      Map<String, String> fields = MysqlJson.fields(json);
      return member.key() == null
          ? fields.values().stream()
          : Stream.ofNullable(fields.get(member.key()));
    } else if (step instanceof Cells cells) {
      List<String> elements =
          MysqlJson.is(json, "array") || (wraps && cells.single())
              ? MysqlJson.elements(json)
              : List.of();
      return IntStream.rangeClosed(
              Math.max(0, place(cells.first(), elements)),
              Math.min(elements.size() - 1, place(cells.last(), elements)))
          .mapToObj(elements::get);
    }
    return Stream.concat(
        Stream.of(json),
        Json.members(json).stream().flatMap(member -> inside(member.json(), step, wraps)));
  }

  private static int place(int index, List<String> elements) {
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
    if (steps.isEmpty()) {
      return Objects.requireNonNullElse(edit.of(json), json);
    }
    MysqlJsonPath rest = new MysqlJsonPath(steps.subList(1, steps.size()));
    Edit inner = steps.size() == 1 ? edit : old -> old == null ? null : rest.edit(old, edit);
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
      return value == null ? json : value;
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
