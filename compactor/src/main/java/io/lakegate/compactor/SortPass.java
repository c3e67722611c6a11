package io.lakegate.compactor;

import com.google.common.hash.Hashing;
import io.lakegate.lake.layout.RunName;
import io.lakegate.lake.layout.TableLayout;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;

/**
 * One pass of a sort that takes many commits. Each commit stores it in a table property, so any
 * gateway can go on after a crash. The files that are left to do are known by their names.
 *
 * @param order a hash of the order that is being made
 * @param number from 1
 * @param passes the number of the last one
 * @param input the run that it reads
 * @param output the run that it writes
 * @param from the first pass also reads the files of the commits from this sequence number
 * @param to up to this one
 * @param room as in {@link RewriteSlicer.Limits}; less than the compactor has if a slice ran out
 */
record SortPass(
    String order,
    int number,
    int passes,
    RunName input,
    RunName output,
    long from,
    long to,
    long room) {
  private static final String PROPERTY = "lakegate.sorting.";
  private static final Pattern STORED =
      Pattern.compile(
          "order (\\w+), pass (\\d\\d?) of (\\d\\d?), run (ID) to (ID), commits (N) to (N), room (N)"
              .replace("ID", RunName.ID)
              .replace("N", "\\d{1,18}"));

  /** The partition's sort in this order, if one is under way. */
  static Optional<SortPass> of(TableFiles table, PartitionFiles partition, TableLayout layout) {
    Map<String, String> properties = table.table().properties();
    return anyIn(properties)
        ? parse(properties.getOrDefault(key(partition), ""))
            .filter(pass -> pass.order().equals(hash(layout)))
            .filter(pass -> partition.files().stream().anyMatch(pass::hasYetToRead))
        : Optional.empty();
  }

  static boolean anyIn(Map<String, String> properties) {
    return properties.keySet().stream().anyMatch(key -> key.startsWith(PROPERTY));
  }

  private static Optional<SortPass> parse(String text) {
    return Optional.of(STORED.matcher(text))
        .filter(Matcher::matches)
        .map(
            found ->
                new SortPass(
                    found.group(1),
                    Integer.parseInt(found.group(2)),
                    Integer.parseInt(found.group(3)),
                    new RunName(found.group(4)),
                    new RunName(found.group(5)),
                    Long.parseLong(found.group(6)),
                    Long.parseLong(found.group(7)),
                    Long.parseLong(found.group(8))));
  }

  String text() {
    return "order %s, pass %s of %s, run %s to %s, commits %s to %s, room %s"
        .formatted(order, number, passes, input.id(), output.id(), from, to, room);
  }

  /** The properties of sorts in other orders, or whose files are gone. */
  static Set<String> outdated(TableFiles table, TableLayout layout) {
    Set<String> keys = new HashSet<>(table.table().properties().keySet());
    keys.removeIf(key -> !key.startsWith(PROPERTY));
    if (!keys.isEmpty()) {
      table.partitions().stream()
          .filter(partition -> of(table, partition, layout).isPresent())
          .forEach(partition -> keys.remove(key(partition)));
    }
    return keys;
  }

  /** A partition's values may be personal data, so they are hashed. */
  static String key(PartitionFiles partition) {
    PartitionSpec spec = partition.spec();
    return PROPERTY + hash(spec.specId() + "/" + spec.partitionToPath(partition.partition()));
  }

  static String hash(TableLayout layout) {
    return hash(layout.order().fields() + layout.fileSuffix());
  }

  private static String hash(String text) {
    return Hashing.farmHashFingerprint64().hashUnencodedChars(text).toString();
  }

  boolean isLast() {
    return number >= passes;
  }

  boolean reads(DataFile file) {
    long commit = commit(file);
    return isOf(input, file) || (number == 1 && !wrote(file) && commit >= from && commit <= to);
  }

  /** In this pass or the next. */
  private boolean hasYetToRead(DataFile file) {
    return reads(file) || (wrote(file) && !isLast());
  }

  boolean wrote(DataFile file) {
    return isOf(output, file);
  }

  static boolean isOf(RunName run, DataFile file) {
    return RunName.of(file.location()).equals(Optional.of(run));
  }

  static long commit(DataFile file) {
    return Objects.requireNonNullElse(file.fileSequenceNumber(), 0L);
  }

  SortPass next() {
    return new SortPass(order, number + 1, passes, output, RunName.fresh(), from, to, room);
  }

  SortPass asLast() {
    return new SortPass(order, number, number, input, output, from, to, room);
  }

  SortPass within(long bytes) {
    return new SortPass(order, number, passes, input, output, from, to, Math.min(bytes, room));
  }
}
