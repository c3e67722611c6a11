package io.lakegate.lake.catalog;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Finds the secrets among a catalog's properties, so that no listing, error or log shows them. */
public final class CatalogSecrets {
  private static final String HIDDEN = "(hidden)";

  private static final String WORDS =
      "password|pwd|secret|token|credential|authorization|cookie|signature|connection-string";
  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i).*(" + WORDS + "|[-._]key$|^header\\.).*");

  /** These match by their names alone, and hiding values such as "true" would garble the log. */
  private static final Pattern PLAIN_KEY =
      Pattern.compile(
          "(?i).*(-enabled|-ms|-endpoint|\\.endpoint|-uri|-provider)|header\\.(X-Iceberg-Access-Delegation|Polaris-Realm)");

  private static final Pattern IN_URL =
      Pattern.compile("(?i)://[^/@:]*:([^/@]+)@|(?:" + WORDS + "|[?&]sig)=([^&;]+)");

  private CatalogSecrets() {}

  /** A property's value as it may be shown. */
  public static String shown(String key, String value) {
    return hide(value, in(Map.of(key, value)));
  }

  /** The secret values and parts of values, longest first. */
  public static List<String> in(Map<String, String> properties) {
    List<String> secrets = new ArrayList<>();
    properties.forEach(
        (key, value) -> {
          if (SECRET_KEY.matcher(key).matches() && !PLAIN_KEY.matcher(key).matches()) {
            secrets.add(value);
            // OAuth2's credential is "id:secret", and a server may echo the second half.
            secrets.add(value.substring(value.indexOf(':') + 1));
          }
          IN_URL
              .matcher(value)
              .results()
              .forEach(
                  found -> secrets.add(Objects.requireNonNullElse(found.group(1), found.group(2))));
        });
    return secrets.stream()
        .filter(secret -> !secret.isEmpty())
        .distinct()
        .sorted(Comparator.comparing(String::length).reversed())
        .toList();
  }

  public static String hide(String text, List<String> secrets) {
    return secrets.stream().reduce(text, (clean, secret) -> clean.replace(secret, HIDDEN));
  }
}
