package io.lakegate.compactor;

import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link Pace} of each table, and of each shape of table for those that have none yet. It holds
 * for one machine and its limits, so it is a file and not in the shared state. Thread-safe.
 */
final class RewriteHistory {
  private static final Logger LOG = LoggerFactory.getLogger(RewriteHistory.class);
  private static final int MOST_ENTRIES = 10_000;

  /** A table's two names here. */
  record Subject(String table, String shape) {
    /** Tables are alike if their rows have about as many bytes and fields, nested or not. */
    static Subject of(Table table, List<DataFile> files) {
      int fields = TypeUtil.indexById(table.schema().asStruct()).size();
      return new Subject(
          table.uuid().toString(),
          "bytes%s-fields%s-%s"
              .formatted(
                  magnitude(Tables.bytes(files) / Math.max(1, Tables.rows(files))),
                  magnitude(fields),
                  fields == table.schema().columns().size() ? "flat" : "nested"));
    }

    /** The power of four. */
    private static int magnitude(long amount) {
      return (Long.SIZE - Long.numberOfLeadingZeros(amount)) / 2;
    }
  }

  private final Path file;
  private final String heading;
  private final Map<String, Pace> paces = new LinkedHashMap<>(16, 0.75f, true);

  /** What was learned under other limits is forgotten. */
  RewriteHistory(Path file, CompactorLimits limits) {
    this.file = file;
    this.heading = "memory " + limits.memory() + " max-spill " + limits.maxSpill();
    try {
      List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
      if (lines.indexOf(heading) == 0) {
        lines.stream().skip(1).map(line -> line.split(" ", -1)).forEach(this::load);
      }
    } catch (IOException | NumberFormatException | IndexOutOfBoundsException e) {
      LOG.warn("Could not read all of {}, so the rest is learned anew: {}", file, e.toString());
    }
  }

  private void load(String[] words) {
    paces.put(
        words[0],
        new Pace(Integer.parseInt(words[1]), Long.parseLong(words[2]), Integer.parseInt(words[3])));
  }

  synchronized Pace pace(Subject subject) {
    return paces.getOrDefault(subject.table(), paces.getOrDefault(subject.shape(), Pace.FULL));
  }

  synchronized void learn(Subject subject, UnaryOperator<Pace> lesson) {
    Pace pace = lesson.apply(pace(subject));
    boolean changed = !pace.equals(paces.put(subject.table(), pace));
    if (pace.equals(paces.put(subject.shape(), pace)) && !changed) {
      return;
    }
    if (paces.size() > MOST_ENTRIES) {
      paces.keySet().stream().limit(paces.size() - MOST_ENTRIES).toList().forEach(paces::remove);
    }
    StringBuilder text = new StringBuilder(heading).append('\n');
    paces.forEach(
        (name, each) ->
            text.append(
                name
                    + " "
                    + each.threads()
                    + " "
                    + each.groupBytes()
                    + " "
                    + each.successes()
                    + "\n"));
    try {
      Files.createDirectories(LocalFiles.parent(file));
      Path next = Files.writeString(file.resolveSibling(file.getFileName() + ".new"), text);
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      LOG.warn("Could not write {}, so a restart would forget this: {}", file, e.toString());
    }
  }
}
