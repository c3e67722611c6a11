package io.lakegate.server.config;

import io.lakegate.api.query.Shape;
import io.lakegate.api.query.StatementKind;
import io.lakegate.routing.EndpointPolicy;
import io.lakegate.routing.Glob;
import io.lakegate.routing.Goal;
import io.lakegate.routing.Match;
import io.lakegate.routing.Rule;
import io.lakegate.server.AdminPassword;
import io.lakegate.server.login.Users;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The {@code routing-rules} section, and the keys of an endpoint that concern routing. */
final class RoutingReader {
  private static final int MAX_PRIORITY = 100;
  private static final int DEFAULT_PRIORITY = 50;
  private static final List<String> PROTOCOLS =
      List.of("postgres", "mysql", "flight", "trino", "mcp");
  private static final List<StatementKind> KINDS =
      Stream.of(StatementKind.values()).filter(kind -> kind != StatementKind.SESSION).toList();

  private final List<String> catalogs;
  private final List<String> engines;
  private final List<String> endpoints;
  private final Users users;
  private final boolean strict;

  /** A misspelt name would make a rule match nothing, so if strict each must be one of these. */
  RoutingReader(
      List<String> catalogs,
      List<String> engines,
      List<String> endpoints,
      Users users,
      boolean strict) {
    this.catalogs = catalogs;
    this.engines = engines;
    this.endpoints = endpoints;
    this.users = users;
    this.strict = strict;
  }

  static EndpointPolicy policy(Section endpoint) {
    Goal.Optimize optimize = endpoint.choice("optimize", Goal.DEFAULT.optimize());
    Duration target = Goal.DEFAULT.latencyTarget();
    if (optimize == Goal.Optimize.COST) {
      target = endpoint.time("latency-target", target);
    } else if (endpoint.has("latency-target")) {
      throw endpoint.error("latency-target", "this only applies with optimize: cost");
    }
    endpoint.filled("statement-timeout").notEmpty("engines");
    List<StatementKind> statements = kinds(endpoint, "statements");
    return new EndpointPolicy(
        new Goal(optimize, target),
        endpoint.integer("priority", DEFAULT_PRIORITY, 0, MAX_PRIORITY),
        statements.isEmpty() ? KINDS : statements,
        endpoint.time("statement-timeout", Duration.ZERO),
        nativeSql(endpoint));
  }

  private static boolean nativeSql(Section endpoint) {
    boolean granted = endpoint.flag("native-sql", false);
    for (String key : List.of("guards", "statements")) {
      if (granted && endpoint.has(key) && !endpoint.isEmptyList(key)) {
        throw endpoint.error(
            key,
            "native-sql is never analyzed, so this could not be enforced; limit the engine's own login instead");
      }
    }
    return granted;
  }

  /** Refuses native SQL that has no engine to go to, and unanalyzed SQL that would evade a rule. */
  static void checkUnanalyzed(
      Section root, GatewayConfig.Endpoint endpoint, List<EngineConfig> engines, List<Rule> rules) {
    boolean nativeSql = endpoint.policy().nativeSql();
    if (!nativeSql && endpoint.passThrough() == null) {
      return;
    }
    String prefix = endpoint.name() + (nativeSql ? " has native-sql, " : " has pass-through, ");
    if (nativeSql
        && engines.stream()
            .noneMatch(
                engine ->
                    engine.backend() instanceof EngineConfig.Remote
                        && endpoint.engines().equals(List.of(engine.name())))) {
      throw root.error(
          "endpoints", prefix + "so its engines must be exactly one, and not a DuckDB");
    }
    for (Rule rule : rules) {
      if (rule.deniesByAnalysisOn(endpoint.name())) {
        throw root.error(
            "endpoints",
            prefix
                + "which is never analyzed, so "
                + rule
                + " could not be enforced; list the other endpoints in the rule's when.endpoint");
      }
    }
  }

  List<Rule> rules(List<Section> sections) {
    Map<String, Rule> rules = new LinkedHashMap<>();
    for (Section section : sections) {
      Rule rule = rule(section);
      if (rules.putIfAbsent(rule.name(), rule) != null) {
        throw section.error("name", "there is another rule \"" + rule.name() + "\"");
      }
    }
    return List.copyOf(rules.values());
  }

  private Rule rule(Section section) {
    section.only("name", "when", "unless", "engines", "fallback", "deny");
    if (strict) {
      section.filled("deny", "fallback");
    }
    if (!section.has("name")) {
      throw section.error("name", "a rule needs a name");
    } else if (section.has("deny") && section.has("fallback")) {
      throw section.error("fallback", "this only applies to a rule with engines");
    }
    String name = section.text("name", "");
    Match when = match(section.section("when"));
    Match unless =
        section.has("unless") && !section.isEmptyList("unless")
            ? match(section.section("unless"))
            : null;
    if (strict && unless != null && unless.covers(when)) {
      throw section.error(
          "unless", "this exempts all that the rule matches; narrow it, or remove the rule");
    }
    List<String> named = names(section, "engines", "engine", engines);
    String deny = section.has("deny") ? section.text("deny", "") : null;
    if (deny != null && deny.matches("(?i)true|false|yes|no|on|off")) {
      throw section.error("deny", "give the message that clients will see");
    }
    boolean fallback = deny == null && section.flag("fallback", true);
    return section.validated(() -> new Rule(name, when, unless, named, fallback, deny));
  }

  private Match match(Section section) {
    section.only(
        "user",
        "group",
        "endpoint",
        "protocol",
        "application",
        "statement",
        "shape",
        "table",
        "scan-above",
        "scan-below");
    if (strict) {
      section.filled("scan-above", "scan-below");
    }
    List<String> userNames =
        users.isEmpty() ? List.of(AdminPassword.USER) : List.copyOf(users.accounts().keySet());
    Match match =
        new Match(
            people(section, "user", userNames),
            people(section, "group", users.groupNames()),
            names(section, "endpoint", "endpoint", endpoints),
            names(section, "protocol", "protocol", PROTOCOLS),
            section.list(
                "application",
                text -> new Glob(strict ? Names.application(text) : text),
                Glob::pattern),
            kinds(section, "statement"),
            section.list("shape", text -> Values.constant(Shape.class, text), Values::label),
            section.list("table", this::tables, Glob::pattern),
            section.size("scan-above").orElse(-1L),
            section.size("scan-below").orElse(Long.MAX_VALUE));
    if (strict && match.scanBelow() <= match.scanAbove() + 1) {
      throw section.error(
          "scan-below",
          "no size is below this and above scan-above, or 0; all conditions must hold, so write two rules for two ranges");
    } else if (strict && !match.shapesFitStatements()) {
      throw section.error(
          "shape",
          "no statement of these kinds has such a shape; all conditions must hold, so remove one, or write two rules");
    }
    return match;
  }

  /** An identity provider may bring users and groups that the file does not name. */
  private List<String> people(Section section, String key, List<String> defined) {
    return users.oidc() == null
        ? names(section, key, key, defined)
        : section.list(key, strict ? Names::person : String::strip, name -> name);
  }

  private List<String> names(Section section, String key, String kind, List<String> defined) {
    return section.list(
        key, name -> strict ? Values.definedName(name, kind, defined) : name, name -> name);
  }

  private static List<StatementKind> kinds(Section section, String key) {
    List<String> labels = KINDS.stream().map(Values::label).toList();
    return section.list(
        key,
        text ->
            KINDS.get(
                labels.indexOf(
                    Values.definedName(
                        text.toLowerCase(Locale.ROOT), "kind of statement", labels))),
        Values::label);
  }

  private Glob tables(String pattern) {
    return new Glob(strict ? Names.table(pattern, catalogs).text() : pattern);
  }
}
