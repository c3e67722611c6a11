package io.lakegate.lake.layout;

import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names a <em>run</em>: the files of a partition whose rows were put in order together. A manifest
 * has no field for that, so the files' names carry it. It guides maintenance, and no answer depends
 * on it.
 *
 * @param id twelve hexadecimal digits
 */
public record RunName(String id) {
  public static final String ID = "[0-9a-f]{12}";

  private static final String MARK = ".run-";
  private static final Pattern IN_NAME = Pattern.compile("\\.run-(" + ID + ")\\.[^/]*");

  public static RunName fresh() {
    return new RunName(HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 12));
  }

  /** Empty for the files of other writers. */
  public static Optional<RunName> of(String location) {
    Matcher name = IN_NAME.matcher(location.substring(Math.max(0, location.lastIndexOf(MARK))));
    return name.matches() ? Optional.of(new RunName(name.group(1))) : Optional.empty();
  }

  /** What ends the names of the run's files, before the extension. */
  public String fileSuffix(TableLayout layout) {
    return MARK + id + layout.fileSuffix();
  }
}
