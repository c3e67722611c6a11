package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the client's first message asks for.
 *
 * @param settings from {@code options} and from parameters of their own, which win
 * @param protocolOptions the names of the {@code _pq_.} extensions that it wants
 */
record StartupMessage(
    String user,
    @Nullable String database,
    Map<String, String> settings,
    List<String> protocolOptions) {
  private static final Set<String> FALSE = Set.of("false", "off", "no", "0");

  /** Reads the names and values that follow the protocol version. */
  static StartupMessage read(Frame frame) {
    Map<String, String> parameters = new LinkedHashMap<>();
    List<String> protocolOptions = new ArrayList<>();
    for (String name = frame.string(); !name.isEmpty(); name = frame.string()) {
      String value = frame.string();
      if (name.startsWith("_pq_.")) {
        protocolOptions.add(name);
      } else {
        parameters.put(name, value);
      }
    }
    frame.end();

    String user = parameters.remove("user");
    if (user == null || user.isEmpty()) {
      throw new GatewayException(
          ErrorCode.INVALID_AUTHORIZATION, "no user name specified in startup packet");
    }
    String replication = parameters.remove("replication");
    if (replication != null && !FALSE.contains(replication.toLowerCase(Locale.ROOT))) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "replication connections are not supported");
    }
    String database = parameters.remove("database");
    Map<String, String> settings = new LinkedHashMap<>();
    readOptions(Objects.requireNonNullElse(parameters.remove("options"), ""), settings);
    parameters.forEach((name, value) -> set(settings, name, value));
    return new StartupMessage(
        user, "".equals(database) ? null : database, settings, protocolOptions);
  }

  /** Names of settings ignore case, so the last spelling replaces the others. */
  private static void set(Map<String, String> settings, String name, String value) {
    settings.keySet().removeIf(name::equalsIgnoreCase);
    settings.put(name, value);
  }

  private static void readOptions(String options, Map<String, String> settings) {
    Iterator<String> words = words(options).iterator();
    while (words.hasNext()) {
      String word = words.next();
      if (!word.startsWith("-c") && !word.startsWith("--")) {
        throw badOption(word);
      }
      String setting = word.equals("-c") && words.hasNext() ? words.next() : word.substring(2);
      int equals = setting.indexOf('=');
      if (equals < 1) {
        throw badOption(setting.isEmpty() ? word : setting);
      }
      set(settings, setting.substring(0, equals).replace('-', '_'), setting.substring(equals + 1));
    }
  }

  /** Splits at white space. A backslash makes the next character an ordinary one. */
  private static List<String> words(String options) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean escaped = false;
    for (int i = 0; i < options.length(); i++) {
      char c = options.charAt(i);
      if (!escaped && c <= ' ') {
        words.add(word.toString());
        word.setLength(0);
      } else if (!escaped && c == '\\') {
        escaped = true;
      } else {
        word.append(c);
        escaped = false;
      }
    }
    words.add(word.toString());
    words.removeIf(String::isEmpty);
    return words;
  }

  private static GatewayException badOption(String word) {
    return new GatewayException(ErrorCode.SYNTAX_ERROR, "invalid startup option: " + word)
        .withHint("Write each option as -c name=value or --name=value.");
  }
}
