package io.lakegate.lake.scan;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.fetch.Bloom;
import io.lakegate.lake.fetch.Cut;
import io.lakegate.lake.fetch.Footer;
import io.lakegate.lake.fetch.StoredParquet;
import io.lakegate.lake.fetch.Transfer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a scan needs of Parquet files that DuckDB cannot open where they lie: the wanted
 * columns of the row groups that statistics and Bloom filters leave. Thread-safe.
 */
public final class ReadPlanner {
  /** For guessing the size of a footer. */
  static final int ROW_GROUP_ROWS = 122_880;

  private static final int CHUNK_METADATA_BYTES = 160;
  private static final int LEAST_TAIL_BYTES = 32 << 10;
  private static final int MOST_TAIL_BYTES = 1 << 20;

  /** A scan's slices are joined if it takes no more than this part of the cache. */
  private static final int JOINED_SHARE = 4;

  /** How large the pieces may be. */
  public enum Pieces {
    /** A stripe at most, to be fetched and let go one after another. */
    SMALL,
    /** One for a file, where they are all held at once. */
    LARGE,
    /** The same, and a file that is wanted in full is fetched as it is, whatever its size. */
    FILES
  }

  private final TableStorage storage;
  private final Schema schema;
  private final @Nullable NameMapping mapping;
  private final Set<Integer> wanted;
  private final Demand demand;
  private final RowGroupFilter filter;
  private final boolean wantsEverything;
  private final boolean sliced;

  /**
   * Plans one scan.
   *
   * @param wanted the ids of top-level columns
   */
  public ReadPlanner(
      TableStorage storage,
      Schema schema,
      @Nullable NameMapping mapping,
      Set<Integer> wanted,
      Demand demand) {
    this.storage = storage;
    this.schema = schema;
    this.mapping = mapping;
    this.wanted = wanted;
    this.demand = demand;
    this.filter = RowGroupFilter.of(demand.filter(), schema);
    this.wantsEverything =
        demand.filter().equals(ScanFilter.ALL)
            && schema.columns().stream().allMatch(column -> wanted.contains(column.fieldId()));
    this.sliced =
        schema.columns().stream()
            .anyMatch(column -> wanted.contains(column.fieldId()) && needsSlices(column));
  }

  /** Whether DuckDB must not see the column's own file, whose annotations make it change values. */
  public static boolean needsSlices(Types.NestedField column) {
    return TypeUtil.find(
            column.type(),
            type ->
                type.isVariantType()
                    || type instanceof Types.GeometryType
                    || type instanceof Types.GeographyType)
        != null;
  }

  /**
   * Plans one file; null if that takes its footer, which may not be fetched.
   *
   * @param mayFetch whether so many bytes of a footer, or of Bloom filters, may be fetched now
   * @param stop throws once this, or loading the pieces, should be given up
   */
  public @Nullable FileRead plan(
      PlannedFile file, Pieces pieces, LongPredicate mayFetch, Runnable stop) {
    StoredParquet stored = file.stored(storage, demand.fetched(), stop);
    boolean cached = stored.isCachedWhole();
    boolean allRows =
        demand.filter().equals(ScanFilter.ALL)
            && demand.enoughRows().applyAsLong(file) >= file.rows();
    long wholeUpTo =
        pieces == Pieces.FILES ? Long.MAX_VALUE : StoredParquet.stripeBytes(storage.cache());
    boolean whole =
        file.bytes() <= StoredParquet.SMALL_BYTES
            || (allRows && cached)
            || (allRows
                && wantsEverything
                && file.bytes() <= wholeUpTo
                && !stored.hasCachedSlices());
    if (whole && !sliced) {
      return FileRead.of(stored.whole(file.rows(), cached));
    }
    Footer footer = stored.cachedFooter();
    if (footer == null && mayFetch.test(footerBytes(file, schema))) {
      footer = stored.fetchFooter(footerBytes(file, schema));
    }
    return footer == null
        ? null
        : new Parts(file, stored, footer).plan(cached && !sliced, cut(pieces), mayFetch);
  }

  /** The rows of a Parquet file's row groups that its statistics leave. May fetch the footer. */
  long rowsWithinBounds(PlannedFile file, Runnable stop) {
    StoredParquet stored = file.stored(storage, demand.fetched(), stop);
    Footer cached = stored.cachedFooter();
    Footer footer = cached != null ? cached : stored.fetchFooter(footerBytes(file, schema));
    BitSet all = new BitSet();
    all.set(0, footer.groups());
    return new Parts(file, stored, footer)
        .keep(all, chunk -> null).stream()
            .mapToLong(group -> footer.firstRow(group + 1) - footer.firstRow(group))
            .sum();
  }

  private Cut cut(Pieces pieces) {
    long capacity = storage.cache().capacity();
    if (demand.bytes() > capacity) {
      return Cut.BARE;
    }
    return pieces != Pieces.SMALL && demand.bytes() <= capacity / JOINED_SHARE
        ? Cut.JOINED
        : Cut.MERGED;
  }

  /** A guess, which saves a request if it is not too small. */
  public static int footerBytes(PlannedFile file, Schema schema) {
    long chunks = (file.rows() / ROW_GROUP_ROWS + 1) * schema.idToName().size();
    return (int) Math.min(MOST_TAIL_BYTES, LEAST_TAIL_BYTES + chunks * CHUNK_METADATA_BYTES);
  }

  /** One file, whose footer is known. */
  private final class Parts {
    private final PlannedFile file;
    private final StoredParquet stored;
    private final Footer footer;
    private final ParquetColumns columns;

    /** The field id of each of the file's columns; 0 for none. */
    private final int[] ids;

    private final BitSet read = new BitSet();

    Parts(PlannedFile file, StoredParquet stored, Footer footer) {
      this.file = file;
      this.stored = stored;
      this.footer = footer;
      this.columns =
          footer.derived("columns", ParquetColumns.class, () -> ParquetColumns.of(footer.schema()));
      this.ids = columns.fields().stream().mapToInt(this::id).toArray();
      // Columns whose names DuckDB could confuse are read by their places, so all must be there.
      for (int column = 0; column < ids.length; column++) {
        read.set(column, wanted.contains(ids[column]) || !columns.hasDistinctNames());
      }
    }

    private int id(ParquetField column) {
      Integer id =
          column.id() != null || mapping == null
              ? column.id()
              : mapping.asMappedFields().id(column.name());
      return id == null ? 0 : id;
    }

    /** A file without ids has the value of an identity partition, whatever its column holds. */
    private int columnOf(int fieldId) {
      int[] places = IntStream.range(0, ids.length).filter(at -> ids[at] == fieldId).toArray();
      boolean itsOwn =
          columns.field(fieldId) != null
              || (!columns.hasIds() && !file.spec().identitySourceIds().contains(fieldId));
      return places.length == 1 && itsOwn ? places[0] : -1;
    }

    FileRead plan(boolean cachedWhole, Cut cut, LongPredicate mayFetch) {
      BitSet groups = new BitSet();
      long enough = demand.enoughRows().applyAsLong(file);
      for (int group = 0; group < footer.groups() && footer.firstRow(group) < enough; group++) {
        groups.set(group);
      }
      groups = keep(groups, chunk -> null);
      int withinBounds = groups.cardinality();
      Transfer unseen = Transfer.NONE;
      // A whole copy has its Bloom filters, which DuckDB reads.
      if (!cachedWhole && bytes(groups) > StoredParquet.SMALL_BYTES) {
        Map<Long, Bloom> blooms = new ConcurrentHashMap<>();
        List<ColumnMetaData> lacking = findBlooms(groups, blooms);
        long bytes = lacking.stream().mapToLong(ColumnMetaData::getBloom_filter_length).sum();
        if (lacking.isEmpty() || mayFetch.test(bytes)) {
          Parallel.fetchEach(
              lacking,
              stored.stop(),
              chunk -> blooms.put(chunk.getBloom_filter_offset(), stored.fetchBloomFilter(chunk)));
        } else {
          unseen = new Transfer(bytes, lacking.size());
        }
        groups =
            blooms.isEmpty()
                ? groups
                : keep(groups, chunk -> blooms.get(chunk.getBloom_filter_offset()));
      }
      OptionalLong bytes = OptionalLong.of(bytes(groups));
      if (cachedWhole && !groups.isEmpty()) {
        return new FileRead(List.of(stored.whole(file.rows(), true)), null, bytes, unseen);
      }
      Cut chosen = groups.cardinality() < withinBounds ? Cut.CLOSE : cut;
      return new FileRead(stored.slices(footer, groups, read, chosen), columns, bytes, unseen);
    }

    /** Adds the cached filters that are worth a look, by their offsets, and returns the others. */
    private List<ColumnMetaData> findBlooms(BitSet groups, Map<Long, Bloom> found) {
      long gain = bytes(groups) / groups.cardinality();
      Map<Long, ColumnMetaData> lacking = new TreeMap<>();
      keep(
          groups,
          chunk -> {
            if (stored.hasBloomFilter(chunk) && chunk.getBloom_filter_length() < gain) {
              long offset = chunk.getBloom_filter_offset();
              if (found.computeIfAbsent(offset, key -> stored.cachedBloomFilter(chunk)) == null) {
                lacking.put(offset, chunk);
              }
            }
            return null;
          });
      return new ArrayList<>(lacking.values());
    }

    private BitSet keep(BitSet groups, Function<ColumnMetaData, @Nullable Bloom> blooms) {
      return filter.keep(
          new RowGroupFilter.Evidence(footer, columns, this::columnOf, blooms), groups);
    }

    private long bytes(BitSet groups) {
      return groups.stream().mapToLong(group -> footer.bytes(group, read)).sum();
    }
  }
}
