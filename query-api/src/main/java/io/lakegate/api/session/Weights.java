package io.lakegate.api.session;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Estimates of the heap that statements and their parameters take, made without parsing. */
public final class Weights {
  /** A session may have one statement of this weight in hand, whatever else its user keeps. */
  public static final int LIGHT = 128 << 10;

  private static final int TREE_BYTES_PER_TOKEN = 200;
  private static final int BYTES_PER_VALUE = 32;

  private Weights() {}

  /**
   * No fewer tokens than any dialect finds in a text. Words in quotes and comments count too, since
   * dialects disagree on where those end.
   */
  public static long tokens(String text) {
    long tokens = 0;
    boolean inWord = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean word = c == '_' || c > 0x7F || Character.isLetterOrDigit(c);
      if (word ? !inWord : c > ' ') {
        tokens++;
      }
      inWord = word;
    }
    return tokens;
  }

  /** The constants that parameters become. Text may turn out to be an array, or JSON. */
  public static long tokens(List<? extends @Nullable Object> values) {
    long tokens = 0;
    for (Object value : values) {
      if (value instanceof List<?> list) {
        tokens += tokens(list);
      } else if (value instanceof String text && (text.startsWith("{") || text.startsWith("["))) {
        tokens += tokens(text);
      }
      tokens++;
    }
    return tokens;
  }

  public static long ofTree(String sql) {
    return TREE_BYTES_PER_TOKEN * tokens(sql) + 2L * sql.length();
  }

  public static long ofText(String text) {
    return text.chars().allMatch(c -> c <= 0xFF) ? text.length() : 2L * text.length();
  }

  public static long ofValues(List<? extends @Nullable Object> values) {
    long bytes = (long) BYTES_PER_VALUE * values.size();
    for (Object value : values) {
      if (value instanceof List<?> list) {
        bytes += ofValues(list);
      } else if (value instanceof String text) {
        bytes += ofText(text);
      } else if (value instanceof byte[] binary) {
        bytes += binary.length;
      } else if (value instanceof ByteBuffer binary) {
        bytes += binary.capacity();
      }
    }
    return bytes;
  }
}
