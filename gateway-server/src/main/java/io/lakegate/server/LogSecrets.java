package io.lakegate.server;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.pattern.CompositeConverter;
import io.lakegate.lake.catalog.CatalogSecrets;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Takes secrets out of the log, as {@code %hide(...)} in its pattern. Libraries and drivers put
 * whole connection URLs into their exceptions, and log some of those themselves.
 */
public final class LogSecrets extends CompositeConverter<ILoggingEvent> {
  /** Hiding anything shorter would riddle the log, and give the secret away by its gaps. */
  private static final int SHORTEST = 4;

  /** What clients bring, and drivers fetch, is known only by its form. */
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "\\beyJ[\\w-]{8,}+\\.[\\w-]++\\.[\\w-]*+"
              + "|(?i)(?<=authorization[:=] ?(?:bearer|basic) )[\\w.~+/=-]++"
              + "|(?<=(?:password|pwd|secret|token)=)[^\\s&;\"]++");

  private static volatile List<String> secrets = List.of();

  /** For Logback. */
  public LogSecrets() {}

  public static synchronized void add(List<String> more) {
    secrets =
        Stream.concat(secrets.stream(), more.stream())
            .filter(secret -> secret.length() >= SHORTEST)
            .distinct()
            .sorted(Comparator.comparing(String::length).reversed())
            .toList();
  }

  @Override
  protected String transform(ILoggingEvent event, String text) {
    return hide(text);
  }

  public static String hide(String text) {
    return CREDENTIAL.matcher(CatalogSecrets.hide(text, secrets)).replaceAll("(hidden)");
  }
}
