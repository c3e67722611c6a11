package io.lakegate.server.config;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Mask;
import io.lakegate.api.table.MaskKey;
import io.lakegate.guard.DataPolicy;
import io.lakegate.guard.MaskRule;
import io.lakegate.guard.NamePattern;
import io.lakegate.guard.RowFilter;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys {@code tables}, {@code row-filters} and {@code masks} of one set of guards. */
final class DataPolicyReader {
  private static final int SHORTEST_KEY = 16;

  private final List<String> catalogs;

  DataPolicyReader(List<String> catalogs) {
    this.catalogs = catalogs;
  }

  static @Nullable MaskKey key(Section root) {
    return root.optional(
            "mask-key",
            secret -> {
              if (secret.length() < SHORTEST_KEY) {
                throw new IllegalArgumentException(
                    "give at least " + SHORTEST_KEY + " random characters, or remove the key");
              }
              return new MaskKey(secret);
            },
            MaskKey::toString)
        .orElse(null);
  }

  DataPolicy read(Section guards) {
    List<NamePattern> allowed = List.of();
    List<NamePattern> denied = List.of();
    if (guards.has("tables")) {
      Section tables = guards.section("tables").only("allow", "deny");
      allowed = tables.list("allow", this::table, NamePattern::text);
      denied = tables.list("deny", this::table, NamePattern::text);
    }
    return new DataPolicy(
        allowed.isEmpty() ? List.of() : List.of(allowed),
        denied,
        entries(guards, "row-filters").stream().map(this::rowFilter).toList(),
        entries(guards, "masks").stream().map(this::mask).toList());
  }

  private static List<Section> entries(Section guards, String key) {
    return guards.has(key) ? guards.sections(key) : List.of();
  }

  private RowFilter rowFilter(Section section) {
    section.only("table", "where");
    return new RowFilter(
        section
            .optional("table", this::table, NamePattern::text)
            .orElseThrow(() -> section.error("table", "a row filter needs a table")),
        section
            .optional("where", DataPolicyReader::condition, text -> text)
            .orElseThrow(() -> section.error("where", "a row filter needs a condition")));
  }

  private static String condition(String text) {
    try {
      SqlAnalyzer.checkCondition(text);
      return text.strip();
    } catch (GatewayException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private MaskRule mask(Section section) {
    section.only("column", "tag", "with").filled("column", "tag");
    if (section.has("column") == section.has("tag")) {
      throw section.error("column", "a mask needs either a column or a tag");
    }
    // YAML reads a bare null as no value, and here it is the name of a mask.
    Mask with =
        section.isWordNull("with")
            ? section.choice("with", Mask.NULL)
            : section
                .optional("with", text -> Values.constant(Mask.class, text), Values::label)
                .orElseThrow(
                    () -> section.error("with", "give one of: hash, last4, redact, null, exclude"));
    return section
        .optional("column", text -> Names.column(text, catalogs), NamePattern::text)
        .<MaskRule>map(column -> new MaskRule.ByName(column, with))
        .orElseGet(
            () -> new MaskRule.ByTag(section.value("tag", "", Names::tag, tag -> tag), with));
  }

  private NamePattern table(String text) {
    return Names.table(text, catalogs);
  }
}
