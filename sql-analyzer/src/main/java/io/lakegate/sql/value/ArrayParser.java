package io.lakegate.sql.value;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads an array's text form, such as <code>{1,NULL,"a b"}</code>. */
final class ArrayParser {
  private final String text;
  private final Function<String, Object> element;
  private int at;

  private ArrayParser(String text, Function<String, Object> element) {
    this.text = text;
    this.element = element;
  }

  static List<@Nullable Object> parse(String text, Function<String, Object> element) {
    ArrayParser parser = new ArrayParser(text.strip(), element);
    List<@Nullable Object> values = new ArrayList<>();
    parser.expect('{');
    if (!parser.skip('}')) {
      do {
        values.add(parser.next());
      } while (parser.skip(','));
      parser.expect('}');
    }
    if (parser.at < parser.text.length()) {
      throw parser.malformed();
    }
    return values;
  }

  private @Nullable Object next() {
    if (skip('{')) {
      throw Errors.unsupported("arrays of more than one dimension are not supported");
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
