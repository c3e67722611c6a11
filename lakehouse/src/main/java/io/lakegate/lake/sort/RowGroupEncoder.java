package io.lakegate.lake.sort;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Encodes batches as row groups of optional columns, with one data page each. It keeps to what
 * every reader knows: a dictionary, or plain values. Each column gets the cheapest {@link Method}
 * that has lately done about as well as the best. For one thread.
 */
final class RowGroupEncoder implements AutoCloseable {
  /** All methods are tried on one row group in this many. */
  private static final int TRIAL_INTERVAL = 16;

  /** Values that repeat so often get a dictionary in any case, since it is quicker to read. */
  private static final int FREQUENT = 16;

  /** A dearer method must make a chunk this much smaller. */
  private static final double WORTHWHILE = 0.985;

  /** From the cheapest to the dearest. */
  private enum Method {
    DICTIONARY,
    QUICK,
    THOROUGH
  }

  /** A row group, whose offsets count from its own first byte. */
  record Encoded(RowGroup group, List<ByteArrayOutputStream> chunks) {}

  private record Chunk(ColumnMetaData column, ByteArrayOutputStream bytes) {}

  private final List<SchemaElement> columns;
  private final RowBatch batch;
  private final ZstdCompressCtx quick = new ZstdCompressCtx();
  private final ZstdCompressCtx thorough = new ZstdCompressCtx();
  private final Values numbers = new NumberValues();
  private final Values strings = new ByteValues();
  private final Bytes page = new Bytes();
  private final Bytes compressed = new Bytes();
  private final Method[] methods;
  private int[] places = {};
  private long groups;

  RowGroupEncoder(List<SchemaElement> columns, @Nullable Integer level) {
    this.columns = columns;
    this.batch = new RowBatch(columns.size());
    this.methods = new Method[columns.size()];
    if (level == null) {
      // Long matches suit numbers. With its usual tables, level 3 misses the processor's cache, and
      // takes twice as long for a gain of 1%.
      quick.setLevel(1).setMinMatch(7);
      thorough.setLevel(3).setHashLog(15).setChainLog(14);
    } else {
      quick.setLevel(level);
      thorough.setLevel(level);
    }
  }

  /** To be filled before each {@link #encode}. */
  RowBatch batch() {
    return batch;
  }

  Encoded encode() throws IOException {
    places = places.length < batch.rows() ? new int[batch.rows()] : places;
    RowGroup group = new RowGroup(new ArrayList<>(), 0, batch.rows()).setTotal_compressed_size(0);
    List<ByteArrayOutputStream> chunks = new ArrayList<>();
    for (int column = 0; batch.rows() > 0 && column < columns.size(); column++) {
      Chunk chunk = encode(column);
      ColumnMetaData metadata = chunk.column();
      long start = group.getTotal_compressed_size();
      metadata.setData_page_offset(start + metadata.getData_page_offset());
      if (metadata.isSetDictionary_page_offset()) {
        metadata.setDictionary_page_offset(start);
      }
      group.addToColumns(new ColumnChunk(0).setMeta_data(metadata));
      group.setTotal_compressed_size(start + chunk.bytes().size());
      group.setTotal_byte_size(group.getTotal_byte_size() + metadata.getTotal_uncompressed_size());
      chunks.add(chunk.bytes());
    }
    groups++;
    return new Encoded(group, chunks);
  }

  private Chunk encode(int column) throws IOException {
    ColumnKind kind = ColumnKind.of(columns.get(column));
    Values values = kind.isNumber() ? numbers : strings;
    int count = values.read(batch, column, kind);
    boolean trial = groups % TRIAL_INTERVAL == 0;
    int mostEntries = count / (trial || methods[column] == Method.DICTIONARY ? 2 : FREQUENT);
    int entries = mostEntries == 0 ? 0 : values.index(places, mostEntries);
    Method method = entries > 0 ? Method.DICTIONARY : Method.QUICK;
    Chunk chunk;
    if (entries > 0 && (!trial || entries <= count / FREQUENT)) {
      chunk = chunk(column, values, count, entries, method);
      methods[column] = trial ? method : methods[column];
    } else if (trial || methods[column] == Method.DICTIONARY) {
      chunk = cheapest(column, values, count, entries, method);
    } else {
      chunk = chunk(column, values, count, entries, methods[column]);
    }
    Statistics statistics = new Statistics().setNull_count(batch.rows() - count);
    if (count > 0) {
      values.bound(statistics);
    }
    if (entries > 0) {
      statistics.setDistinct_count(entries);
    }
    chunk.column().setStatistics(statistics);
    return chunk;
  }

  /** Tries the methods from the first on, and remembers the choice. */
  private Chunk cheapest(int column, Values values, int count, int entries, Method first)
      throws IOException {
    Chunk best = chunk(column, values, count, entries, first);
    methods[column] = first;
    for (Method method : EnumSet.complementOf(EnumSet.range(Method.DICTIONARY, first))) {
      Chunk other = chunk(column, values, count, entries, method);
      if (other.bytes().size() < WORTHWHILE * best.bytes().size()) {
        best = other;
        methods[column] = method;
      }
    }
    return best;
  }

  private Chunk chunk(int column, Values values, int count, int entries, Method method)
      throws IOException {
    boolean indexed = method == Method.DICTIONARY;
    ZstdCompressCtx zstd = method == Method.QUICK ? quick : thorough;
    Encoding encoding = indexed ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN;
    ColumnMetaData metadata =
        new ColumnMetaData()
            .setType(columns.get(column).getType())
            .setEncodings(List.of(encoding, Encoding.RLE))
            .setPath_in_schema(List.of(columns.get(column).getName()))
            .setCodec(CompressionCodec.ZSTD)
            .setNum_values(batch.rows());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    if (indexed) {
      metadata.setDictionary_page_offset(0);
      values.writeDictionary(page);
      writePage(
          new PageHeader()
              .setType(PageType.DICTIONARY_PAGE)
              .setDictionary_page_header(new DictionaryPageHeader(entries, encoding)),
          zstd,
          metadata,
          out);
    }
    metadata.setData_page_offset(out.size());
    writeLevels(count);
    if (indexed) {
      int bits = Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(entries - 1));
      page.addByte(bits);
      HybridEncoding.write(places, count, bits, page);
    } else {
      values.writePlain(page);
    }
    writePage(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(batch.rows(), encoding, Encoding.RLE, Encoding.RLE)),
        zstd,
        metadata,
        out);
    return new Chunk(metadata.setTotal_compressed_size(out.size()), out);
  }

  private void writeLevels(int count) {
    page.extend(Integer.BYTES);
    if (count == batch.rows()) {
      HybridEncoding.repeat(1, count, 1, page);
    } else {
      HybridEncoding.write(batch.levels(), batch.rows(), 1, page);
    }
    Bytes.putInt(page.array(), 0, page.size() - Integer.BYTES);
  }

  /** Empties {@link #page}. */
  private void writePage(
      PageHeader header, ZstdCompressCtx zstd, ColumnMetaData metadata, ByteArrayOutputStream out)
      throws IOException {
    compressed.truncate(0);
    compressed.extend(Zstd.compressBound(page.size()));
    int size =
        zstd.compressByteArray(
            compressed.array(), 0, compressed.size(), page.array(), 0, page.size());
    int start = out.size();
    Util.writePageHeader(
        header.setUncompressed_page_size(page.size()).setCompressed_page_size(size), out);
    metadata.setTotal_uncompressed_size(
        metadata.getTotal_uncompressed_size() + out.size() - start + page.size());
    out.write(compressed.array(), 0, size);
    page.truncate(0);
  }

  @Override
  public void close() {
    quick.close();
    thorough.close();
  }
}
