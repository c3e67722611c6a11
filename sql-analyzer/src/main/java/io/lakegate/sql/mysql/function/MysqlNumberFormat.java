package io.lakegate.sql.mysql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Trait;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.stream.Stream;

/** {@code FORMAT}, which writes a number with separators. */
final class MysqlNumberFormat {
  /** How each locale writes 1,234,567.5. All others write it so. */
  private static final Map<String, String> STYLES =
      Map.of(
          "1 234 567,5", "bg_BG cs_CZ es_CR et_EE fi_FI lv_LV mk_MK ru_RU sk_SK sv_FI sv_SE",
          "1.234.567,5",
              "be_BY da_DK de_BE de_DE de_LU es_AR es_BO es_CL es_CO es_EC es_ES es_PY es_UY es_VE "
                  + "fo_FO hu_HU id_ID is_IS lt_LT mn_MN nb_NO no_NO ro_RO ru_UA sq_AL tr_TR uk_UA vi_VN",
          "1234567,5",
              "ca_ES de_AT el_GR eu_ES fr_BE fr_CA fr_CH fr_FR fr_LU gl_ES hr_HR it_IT nl_BE nl_NL "
                  + "pl_PL pt_BR pt_PT sl_SI",
          "1234567.5", "ar_SA sr_RS",
          "1'234'567,5", "it_CH rm_CH",
          "1'234'567.5", "de_CH",
          "12,34,567.5", "en_IN ta_IN te_IN");

  private MysqlNumberFormat() {}

  static void addTo(MysqlFunctions table) {
    table.scalar("format(any, int8) text").means(MysqlNumberFormat::plain);
    table
        .scalar("format(any, int8, text) text")
        .with(Trait.NULL_AWARE)
        .means("_localized(_mysql_format($1, $2), coalesce($3, ''))");
    table.block("_localized(text, text) text").java(call -> localized(call.text(0), call.text(1)));
    table
        .block("_decimals(text, int8) text")
        .java(
            call ->
                new BigDecimal(call.text(0))
                    .setScale(places(call.integer(1)), RoundingMode.HALF_UP)
                    .toPlainString());
    table
        .block("_thousands(text) text")
        .means(
            """
        case when starts_with($1, '-') then '-' else '' end
        || ltrim(reverse(regexp_replace(reverse(ltrim(split_part($1, '.', 1), '-')), '(\\d{3})', '\\1,', 'g')), ',')
        || _substr($1, strpos($1 || '.', '.'))""");
  }

  private static int places(long asked) {
    return (int) Math.max(0, Math.min(asked, MysqlDecimals.MAX_SCALE));
  }

  private static Expr plain(Invocation call) {
    Expr places = call.sql("case when $1 < 0 then 0 else $1 end", call.argument(1));
    Expr number =
        MysqlDecimals.isWide(call.argument(0))
            ? call.argument(0)
            : MysqlArithmetic.carried(MysqlArithmetic.operand(call, 0));
    boolean floating = number.type().kind().isFloat();
    Expr rounded = floating ? call.call("_mysql_round", number, places) : number;
    // A double keeps its sign when it rounds to zero.
    Expr sign =
        floating
            ? call.sql("case when $1 = 0 and atan2($1, -1) < 0 then '-' else '' end", rounded)
            : Expr.Literal.of("");
    if (places instanceof Expr.Literal literal
        && literal.value() instanceof Long count
        && count <= (floating ? 6 : 18)
        && !MysqlDecimals.isWide(number)) {
      return call.sql(
          "$1 || _thousands($2::text)",
          sign,
          call.cast(rounded, DataType.numeric(DataType.MAX_PRECISION, count.intValue())));
    }
    return call.sql("$1 || _thousands(_decimals(_as_text($2), $3))", sign, rounded, places);
  }

  private static String localized(String plain, String locale) {
    String style =
        STYLES.entrySet().stream()
            .filter(
                each ->
                    Stream.of(each.getValue().split(" ", -1)).anyMatch(locale::equalsIgnoreCase))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse("1,234,567.5");
    if (style.startsWith("12,")) {
      return plain
          .replace(",", "")
          .replaceAll("(?<!\\.\\d{0,30})(\\d)(?=(\\d\\d)*\\d{3}(\\.|$))", "$1,");
    }
    String[] parts = plain.split("\\.", -1);
    return parts[0].replace(",", style.startsWith("12") ? "" : style.substring(1, 2))
        + (parts.length > 1 ? style.charAt(style.length() - 2) + parts[1] : "");
  }
}
