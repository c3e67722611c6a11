package io.lakegate.server.config;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.query.Amounts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * The text of a configuration, and the surroundings that give it meaning.
 *
 * @param name what error messages call it
 * @param folder where relative paths start
 */
record ConfigSource(String name, String text, Path folder, Map<String, String> environment) {
  private static final int MAX_BYTES = 2 << 20;
  private static final Pattern VARIABLE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)(}?)");
  private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final Pattern CURLY_QUOTE = Pattern.compile("[\\u2018-\\u201F]");
  private static final Pattern ODD_SPACE = Pattern.compile("[\\u00A0\\u200B\\u202F]");
  private static final Pattern ODD_SPACE_AT_EDGE =
      Pattern.compile("^" + ODD_SPACE + "|" + ODD_SPACE + "$");
  private static final Pattern ODD_SPACE_IN_SYNTAX =
      Pattern.compile("(?m)^[^#\\r\\n]*?(?<![\\p{L}\\p{N}])" + ODD_SPACE);

  static ConfigSource read(Path file, Map<String, String> environment) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new ConfigException(file + " is larger than " + Amounts.size(MAX_BYTES));
      }
      Path folder = requireNonNull(file.toAbsolutePath().getParent());
      return new ConfigSource(file.toString(), decode(file, bytes), folder, environment);
    } catch (NoSuchFileException e) {
      throw new ConfigException("the configuration file " + file + " does not exist");
    } catch (AccessDeniedException e) {
      throw new ConfigException("cannot read " + file + ": permission denied");
    } catch (IOException e) {
      throw new ConfigException("cannot read " + file + ": " + e.getMessage());
    }
  }

  /** UTF-8, or UTF-16 with a byte order mark. A guess at any other could change a password. */
  private static String decode(Path file, byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xFF) << 8 | (bytes[1] & 0xFF);
    Charset charset =
        mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
    ByteBuffer input = ByteBuffer.wrap(bytes);
    try {
      String text = charset.newDecoder().decode(input).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      long line = 1 + IntStream.range(0, input.position()).filter(i -> bytes[i] == '\n').count();
      throw new ConfigException(file + ":" + line + ": this is not UTF-8; save the file as UTF-8");
    }
  }

  /** Empty for a text with nothing but comments. */
  Optional<Node> parse() {
    try {
      return new Compose(LoadSettings.builder().setSchema(new CoreSchema()).build())
          .composeString(text);
    } catch (MarkedYamlEngineException e) {
      // The parser's full message quotes the line, which may hold a password.
      throw notYaml(lineOf(e.getProblemMark()), e.getProblem());
    } catch (ReaderException e) {
      throw error(
          lineAt(text.indexOf(e.getCodePoint())),
          "the character U+%04X cannot stand in YAML; remove it, or save the file as UTF-8"
              .formatted(e.getCodePoint()));
    } catch (YamlEngineException e) {
      throw new ConfigException(name + ": not valid YAML: " + e.getMessage());
    } catch (StackOverflowError e) {
      throw new ConfigException(name + ": not a configuration: it is nested too deeply");
    }
  }

  /** The parser's words fit the usual slips badly, and it may stumble only on a later line. */
  private ConfigException notYaml(int line, String problem) {
    String content = textOfLine(line);
    Matcher oddSpace = ODD_SPACE_IN_SYNTAX.matcher(text);
    if (content.matches(" *\t.*")) {
      return error(line, "indent with spaces, not tabs");
    } else if (content.strip().startsWith("```")) {
      return error(line, "remove this line, and the other one with ```; they are Markdown");
    } else if (oddSpace.find() && lineAt(oddSpace.start()) <= line) {
      return error(lineAt(oddSpace.start()), "not valid YAML");
    }
    boolean needsQuotes = content.contains("${") || content.contains("*");
    return error(
        line,
        "not valid YAML: "
            + problem
            + (needsQuotes ? ". Put quotes around \"${NAME}\" and \"*\"" : ""));
  }

  private String textOfLine(int line) {
    return text.lines().skip(line - 1L).findFirst().orElse("");
  }

  private int lineAt(int index) {
    return (int) (text.substring(0, Math.max(0, index)) + ".").lines().count();
  }

  /**
   * Refuses what a word processor leaves around a value. It would become part of a password, or of
   * the name that a mask must match.
   */
  String valueOf(ScalarNode scalar) {
    String value = scalar.getValue();
    if (scalar.isPlain() && CURLY_QUOTE.matcher(value).lookingAt()) {
      throw new IllegalArgumentException("these quotes are typographic; use straight ones");
    } else if (scalar.isPlain() && ODD_SPACE_AT_EDGE.matcher(value).find()) {
      throw new IllegalArgumentException("the value begins or ends with an invisible character");
    }
    return expand(value);
  }

  /** Replaces each variable with its value. Two dollar signs before a brace stand for one. */
  private String expand(String value) {
    return VARIABLE
        .matcher(value)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    match.group(1) == null ? "${" : variable(match.group(1), match.group(2))));
  }

  private String variable(String variable, String closingBrace) {
    if (closingBrace.isEmpty() || !VARIABLE_NAME.matcher(variable).matches()) {
      throw new IllegalArgumentException(
          "write a variable as ${NAME}, or $${ for the characters ${ themselves");
    }
    String value = environment.get(variable);
    if (value == null) {
      throw new IllegalArgumentException("the environment variable " + variable + " is not set");
    }
    return value;
  }

  ConfigException error(Node at, String problem) {
    return error(lineOf(at.getStartMark()), problem);
  }

  ConfigException error(int line, String problem) {
    // A nameless text is JSON from the API, which is all on one line.
    boolean oddSpace = !name.isEmpty() && ODD_SPACE.matcher(textOfLine(line)).find();
    return new ConfigException(
        name
            + ":"
            + line
            + ": "
            + problem
            + (oddSpace ? ". This line has a no-break or zero-width space; use plain spaces" : ""));
  }

  static int lineOf(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }
}
