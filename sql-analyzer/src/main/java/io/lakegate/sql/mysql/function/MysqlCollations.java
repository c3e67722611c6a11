package io.lakegate.sql.mysql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * {@code COLLATE} with a collation that ignores case and accents. It marks a text, which is then
 * compared, matched or sorted by a key. No engine renders the mark, so any other use is refused.
 */
public final class MysqlCollations {
  private static final String MARK = "_COLLATE in this place";
  private static final String IGNORING_CASE =
      "utf8mb4_0900_ai_ci|utf8(mb[34])?_(general|unicode|unicode_520)_ci";

  // What comes before the digits in Unicode's order, since its version 9 and before.
  private static final String SYMBOLS = "\t\n\013\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
  private static final String OLD_SYMBOLS = "\t\n\013\f\r `^_-,;:!?.'\"()[]{}@*/\\&#%+<=>|~$";

  private static final Map<String, String> LIGATURES = Map.of("ß", "ss", "œ", "oe", "ĳ", "ij");
  private static final Map<String, String> STROKED =
      Map.of("æ", "ae", "ð", "d", "ø", "o", "đ", "d", "ħ", "h", "ł", "l");

  /** The characters whose place is known: ASCII, Greek, Russian and the common ideographs. */
  private static final Pattern KNOWN = Pattern.compile("[\\x00-\\x7Fα-ωа-я\\x{4E00}-\\x{9FA5}]+");

  private MysqlCollations() {}

  /** Calls a routine of the function table. */
  public interface Blocks {
    Expr call(String name, List<Expr> arguments);
  }

  static void addTo(MysqlFunctions table) {
    table
        .scalar("collate(any, text) any")
        .means(
            call -> {
              String name = call.text(1).toLowerCase(Locale.ROOT);
              Expr text = bare(call.argument(0));
              if (name.matches("binary|utf8\\w*_bin")) {
                return text;
              } else if (!name.matches(IGNORING_CASE)) {
                throw Errors.unsupported("the collation " + name + " is not supported")
                    .withHint("Use utf8mb4_0900_bin or utf8mb4_0900_ai_ci.");
              }
              return call.call(MARK, call.call("_as_text", text), Expr.Literal.of(name));
            });
    table.block(MARK + "(text, text) text");
    table.block("_collation_key(text, text) text").java(call -> key(call.text(0), call.text(1)));
    table
        .block("_collation_letters(text, text) text")
        .java(call -> folded(call.text(0), call.text(1), true));
  }

  public static boolean isCollated(Expr value) {
    return value instanceof Expr.Call call && call.is(MARK);
  }

  public static Expr bare(Expr value) {
    return isCollated(value) ? value.children().get(0) : value;
  }

  /** Texts that compare by their bytes as these do by the collation of one of them. */
  public static List<Expr> keys(List<Expr> values, Blocks blocks) {
    return each("_collation_key", values, blocks);
  }

  private static List<Expr> each(String function, List<Expr> values, Blocks blocks) {
    List<Expr> names =
        values.stream()
            .filter(MysqlCollations::isCollated)
            .map(value -> value.children().get(1))
            .distinct()
            .toList();
    if (names.size() > 1) {
      throw new GatewayException(ErrorCode.INCORRECT_VALUE, "Illegal mix of collations");
    }
    return values.stream()
        .map(
            value ->
                blocks.call(
                    function, List.of(blocks.call("_as_text", List.of(bare(value))), names.get(0))))
        .toList();
  }

  /** A call of which an argument has a collation. */
  public static Expr call(
      String name, List<Expr> arguments, Blocks blocks, Function<List<Expr>, Expr> plain) {
    return switch (name) {
      case "like" -> plain.apply(each("_collation_letters", arguments, blocks));
      case "strcmp", "field", "count" -> plain.apply(keys(arguments, blocks));
      case "collate" -> plain.apply(arguments);
      default ->
          throw Errors.unsupported(
                  "a collation that ignores case is not supported in "
                      + name.toUpperCase(Locale.ROOT))
              .withHint("Put COLLATE on a whole operand of a comparison, of LIKE or of ORDER BY.");
    };
  }

  private static String key(String text, String collation) {
    boolean current = collation.contains("0900");
    String letters = folded(current ? text : text.replaceFirst("(?<! ) ++$", ""), collation, false);
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < letters.length(); i++) {
      char c = letters.charAt(i);
      int symbol = (current ? SYMBOLS : OLD_SYMBOLS).indexOf(c);
      if (collation.contains("general")) {
        key.append(Character.toUpperCase(c));
      } else if (symbol >= 0 || !Character.isISOControl(c)) {
        key.append(symbol >= 0 ? (char) (symbol + 1) : c);
      }
    }
    return key.toString();
  }

  /**
   * In lower case with no accents. {@code LIKE} pairs single characters, so for it none may become
   * two.
   */
  private static String folded(String text, String collation, boolean single) {
    StringBuilder letters = new StringBuilder();
    for (int c : text.codePoints().toArray()) {
      String letter = c < 0x80 ? Character.toString(Character.toLowerCase(c)) : base(c, collation);
      if (c >= 0x80 && (!KNOWN.matcher(letter).matches() || (single && letter.length() > 1))) {
        throw Errors.unsupported(
            "the collation "
                + collation
                + " is not supported for the character "
                + Character.toString(c));
      }
      letters.append(letter);
    }
    return letters.toString();
  }

  /** Empty where it is not known. */
  private static String base(int c, String collation) {
    String letter = Character.toString(Character.toLowerCase(c));
    if (!Character.isLetter(c)
        || c == 'ẞ'
        || (c > 0x1FFF && c < 0x4E00)
        || c > 0x9FA5
        || "ѓїќў".contains(letter)) {
      return "";
    } else if (letter.equals("й") || letter.equals("ς")) {
      return letter.replace('ς', 'σ');
    } else if (LIGATURES.containsKey(letter)) {
      return !collation.contains("general") ? LIGATURES.get(letter) : letter.equals("ß") ? "s" : "";
    } else if (STROKED.containsKey(letter)) {
      return collation.matches(".*(0900|520).*") ? STROKED.get(letter) : "";
    }
    return c == 'ϴ' ? "" : Normalizer.normalize(letter, Normalizer.Form.NFD).substring(0, 1);
  }
}
