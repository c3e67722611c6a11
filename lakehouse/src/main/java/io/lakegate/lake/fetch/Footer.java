package io.lakegate.lake.fetch;

import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.catalog.ParquetSchemas;
import io.lakegate.lake.fetch.Ranges.Move;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * A stored Parquet file's metadata. Its top-level columns, and those of its row groups that have
 * rows, go by their places. Statements share it, and must not change what it gives them.
 */
public final class Footer {
  static final int HEADER_BYTES = ParquetFooter.MAGIC.length();

  /** How much larger metadata is as objects. */
  private static final int GROWTH = 12;

  private final int encodedBytes;
  private final FileMetaData metadata;
  private final List<RowGroup> groups;

  /** For each column, and for the end: its place in the schema, and among a row group's chunks. */
  private final int[] firstElement;

  private final int[] firstLeaf;
  private final long[] firstRow;
  private final long[][] bytes;
  private final Map<Object, Object> derived = new ConcurrentHashMap<>();

  Footer(byte[] encoded, long fileBytes) throws IOException {
    encodedBytes = encoded.length;
    metadata = Util.readFileMetaData(new ByteArrayInputStream(encoded));
    groups = metadata.getRow_groups().stream().filter(group -> group.getNum_rows() > 0).toList();
    List<SchemaElement> schema = metadata.getSchema();
    int columns = schema.get(0).getNum_children();
    firstElement = new int[columns + 1];
    firstLeaf = new int[columns + 1];
    firstElement[0] = 1;
    for (int column = 0, element = 1, leaf = 0; column < columns; column++) {
      for (int open = 1; open > 0; element++) {
        int children = schema.get(element).getNum_children();
        leaf += children == 0 && schema.get(element).isSetType() ? 1 : 0;
        open += children - 1;
      }
      firstElement[column + 1] = element;
      firstLeaf[column + 1] = leaf;
    }
    firstRow = new long[groups.size() + 1];
    bytes = new long[groups.size()][columns];
    for (int group = 0; group < groups.size(); group++) {
      check(groups.get(group), firstLeaf[columns], fileBytes);
      firstRow[group + 1] = firstRow[group] + groups.get(group).getNum_rows();
      for (int column = 0; column < columns; column++) {
        for (int leaf = firstLeaf[column]; leaf < firstLeaf[column + 1]; leaf++) {
          bytes[group][column] += leaf(group, leaf).getTotal_compressed_size();
        }
      }
    }
  }

  private static void check(RowGroup group, int leaves, long fileBytes) throws IOException {
    boolean sound = group.getColumnsSize() == leaves;
    for (ColumnChunk chunk : group.getColumns()) {
      ColumnMetaData column = chunk.getMeta_data();
      sound &=
          column != null
              && ParquetFooter.start(column) >= HEADER_BYTES
              && column.getTotal_compressed_size() > 0
              && column.getTotal_compressed_size() <= fileBytes - ParquetFooter.start(column);
    }
    if (!sound) {
      throw new IOException("A Parquet footer names column chunks that its file cannot have");
    }
  }

  long heapBytes() {
    return (long) GROWTH * encodedBytes;
  }

  /** What is worked out from the footer once for each key, and kept with it. */
  public <T> T derived(Object key, Class<T> type, Supplier<T> work) {
    return type.cast(derived.computeIfAbsent(key, absent -> work.get()));
  }

  public List<SchemaElement> schema() {
    return metadata.getSchema();
  }

  /** A column or field that has values, by its place among a row group's chunks. */
  public record Leaf(int place, SchemaElement element) {}

  /** Of a column that is not nested. */
  public Leaf leafOf(int column) {
    return new Leaf(firstLeaf[column], schema().get(firstElement[column]));
  }

  /** The field with this id inside a column; null if it has none. */
  public @Nullable Leaf leafOf(int column, int fieldId) {
    int place = firstLeaf[column];
    for (SchemaElement element : schema().subList(firstElement[column], firstElement[column + 1])) {
      if (element.getNum_children() == 0 && element.isSetType()) {
        if (element.isSetField_id() && element.getField_id() == fieldId) {
          return new Leaf(place, element);
        }
        place++;
      }
    }
    return null;
  }

  public int columns() {
    return firstLeaf.length - 1;
  }

  public int groups() {
    return groups.size();
  }

  /** The position of a row group's first row. That of {@link #groups} is the file's end. */
  public long firstRow(int group) {
    return firstRow[group];
  }

  public ColumnMetaData chunk(int group, Leaf leaf) {
    return leaf(group, leaf.place());
  }

  private ColumnMetaData leaf(int group, int leaf) {
    return groups.get(group).getColumns().get(leaf).getMeta_data();
  }

  public long bytes(int group, BitSet columns) {
    long sum = 0;
    for (int at = columns.nextSetBit(0); at >= 0; at = columns.nextSetBit(at + 1)) {
      sum += bytes[group][at];
    }
    return sum;
  }

  long bytes(int group) {
    long sum = 0;
    for (long column : bytes[group]) {
      sum += column;
    }
    return sum;
  }

  /** The size of a slice's file, with room to spare for its footer. */
  long bytes(Slice slice) {
    long sum = (long) encodedBytes * (slice.to() - slice.from() + 1) / groups();
    for (int group = slice.from(); group < slice.to(); group++) {
      sum += bytes(group, slice.columns());
    }
    return sum;
  }

  /** The column that is cheapest to read, for a reader that only counts rows. */
  int narrowest() {
    int best = 0;
    for (int column = 0; column < columns(); column++) {
      long size = bytes[0][column];
      best = size > 0 && (bytes[0][best] == 0 || size < bytes[0][best]) ? column : best;
    }
    return best;
  }

  private int[] leaves(Slice slice) {
    return slice.columns().stream()
        .flatMap(column -> IntStream.range(firstLeaf[column], firstLeaf[column + 1]))
        .toArray();
  }

  /** A slice's chunks, which follow its file's header in this order, with nothing between. */
  List<Move> layout(Slice slice) {
    List<Move> moves = new ArrayList<>();
    int[] leaves = leaves(slice);
    long target = HEADER_BYTES;
    for (int group = slice.from(); group < slice.to(); group++) {
      for (int leaf : leaves) {
        ColumnMetaData chunk = leaf(group, leaf);
        moves.add(new Move(ParquetFooter.start(chunk), chunk.getTotal_compressed_size(), target));
        target += chunk.getTotal_compressed_size();
      }
    }
    return moves;
  }

  /** What follows the {@link #layout} in a slice's file. */
  byte[] ending(Slice slice) {
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(schema().get(0).deepCopy().setNum_children(slice.columns().cardinality()));
    slice.columns().stream()
        .forEach(at -> schema.addAll(schema().subList(firstElement[at], firstElement[at + 1])));
    int[] leaves = leaves(slice);
    Iterator<Move> moves = layout(slice).iterator();
    List<RowGroup> kept = new ArrayList<>();
    for (RowGroup group : groups.subList(slice.from(), slice.to())) {
      List<ColumnChunk> chunks = new ArrayList<>();
      long uncompressed = 0;
      for (int leaf : leaves) {
        ColumnChunk chunk = group.getColumns().get(leaf).deepCopy();
        Move move = moves.next();
        ParquetFooter.move(chunk, move.target() - move.start());
        uncompressed += chunk.getMeta_data().getTotal_uncompressed_size();
        chunks.add(chunk);
      }
      kept.add(new RowGroup(chunks, uncompressed, group.getNum_rows()));
    }
    long rows = firstRow[slice.to()] - firstRow[slice.from()];
    FileMetaData part =
        new FileMetaData(metadata.getVersion(), ParquetSchemas.plain(schema), rows, kept)
            .setCreated_by(metadata.getCreated_by());
    if (metadata.getColumn_ordersSize() == firstLeaf[columns()]) {
      part.setColumn_orders(
          IntStream.of(leaves).mapToObj(metadata.getColumn_orders()::get).toList());
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      ParquetFooter.write(part, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }
}
