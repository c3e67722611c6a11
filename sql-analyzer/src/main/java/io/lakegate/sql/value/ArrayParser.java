package io.lakegate.sql.value;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads an array's text form, such as <code>{1,NULL,"a b"}</code>. */
final class ArrayParser {
  private final String text;
  private final Function<String, Object> element;

  /** Of each dimension; -1 until it is known. */
  private final int[] lengths;

  private int at;

  private ArrayParser(String text, Function<String, Object> element, int dimensions) {
    this.lengths = new int[dimensions];
    Arrays.fill(lengths, -1);
    this.text = text;
    this.element = element;
  }

  /** The array must have this many dimensions, unless it is empty. */
  static List<@Nullable Object> parse(
      String text, int dimensions, Function<String, Object> element) {
    ArrayParser parser = new ArrayParser(text.strip(), element, dimensions);
    List<@Nullable Object> values = parser.level(0);
    if (parser.at < parser.text.length()) {
      throw parser.malformed();
    }
    return parser.lengths[dimensions - 1] == 0 ? List.of() : values;
  }

  private List<@Nullable Object> level(int depth) {
    List<@Nullable Object> values = new ArrayList<>();
    expect('{');
    if (!skip('}')) {
      do {
        values.add(depth + 1 < lengths.length ? level(depth + 1) : next());
      } while (skip(','));
      expect('}');
    }
    if (lengths[depth] >= 0 && lengths[depth] != values.size()) {
      throw malformed();
    }
    lengths[depth] = values.size();
    return values;
  }

  private @Nullable Object next() {
    if (skip('{')) {
      throw text.substring(1).strip().startsWith("{") && lengths.length == 1
          ? Dimensions.refusal("reading text without a cast, or text that is no constant,")
          : malformed();
    }
    boolean quoted = skip('"');
    StringBuilder value = new StringBuilder();
    while (quoted ? peek() != '"' : ",}".indexOf(peek()) < 0) {
      at += peek() == '\\' ? 1 : 0;
      value.append(peek());
      at++;
    }
    if (quoted) {
      at++;
      return element.apply(value.toString());
    }
    String bare = value.toString().strip();
    if (bare.isEmpty()) {
      throw malformed();
    }
    return bare.equalsIgnoreCase("null") ? null : element.apply(bare);
  }

  private char peek() {
    if (at >= text.length()) {
      throw malformed();
    }
    return text.charAt(at);
  }

  private boolean skip(char wanted) {
    while (Character.isWhitespace(peek())) {
      at++;
    }
    boolean there = peek() == wanted;
    at += there ? 1 : 0;
    return there;
  }

  private void expect(char wanted) {
    if (!skip(wanted)) {
      throw malformed();
    }
  }

  private GatewayException malformed() {
    return new GatewayException(
        ErrorCode.INVALID_TEXT_REPRESENTATION, "malformed array literal: " + Errors.quoted(text));
  }
}
