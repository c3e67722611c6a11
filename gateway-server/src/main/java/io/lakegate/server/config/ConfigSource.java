package io.lakegate.server.config;

import static java.util.Objects.requireNonNull;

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
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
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

  static ConfigSource read(Path file, Map<String, String> environment) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new ConfigException(file + " is larger than " + Units.formatSize(MAX_BYTES));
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
      int line = lineOf(e.getProblemMark());
      throw error(line, "not valid YAML: " + e.getProblem() + adviceFor(line));
    } catch (YamlEngineException e) {
      throw new ConfigException(name + ": not valid YAML: " + e.getMessage());
    } catch (StackOverflowError e) {
      throw new ConfigException(name + ": not a configuration: it is nested too deeply");
    }
  }

  private String adviceFor(int line) {
    String content = text.lines().skip(line - 1L).findFirst().orElse("");
    if (content.matches(" *\t.*")) {
      return ". Indent with spaces, not tabs";
    }
    // The parser stumbles over one of these only on some later line.
    int oddSpace = text.indexOf('\u00A0');
    if (oddSpace >= 0) {
      long oddLine = text.substring(0, oddSpace + 1).lines().count();
      return ". Line " + oddLine + " has a no-break space; use plain spaces";
    }
    return content.contains("${") || content.contains("*")
        ? ". Put quotes around \"${NAME}\" and \"*\""
        : "";
  }

  /** Replaces each variable with its value. Two dollar signs before a brace stand for one. */
  String expand(String value) {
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
    return new ConfigException(name + ":" + line + ": " + problem);
  }

  static int lineOf(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }
}
