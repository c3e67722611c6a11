package io.lakegate.lake.fetch;

import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;

/**
 * Some top-level columns of a run of a file's row groups. It is cached as a Parquet file that has
 * nothing else, so what was never fetched cannot be read by mistake.
 *
 * @param to the row group after the last
 * @param columns by their place in the file; never changed
 */
record Slice(int from, int to, BitSet columns) {
  private static final String PREFIX = "s";

  /** A name in the cache has room for so many bits. In a wider file each stands for several. */
  private static final int BITS = 640;

  private static int bundle(Footer footer) {
    return Math.max(1, (footer.columns() + BITS - 1) / BITS);
  }

  /** The least that has these columns and can be named. */
  static Slice of(Footer footer, int from, int to, BitSet columns) {
    return parse(footer, new Slice(from, to, columns).form(footer));
  }

  static boolean isForm(String form) {
    return form.startsWith(PREFIX);
  }

  static Slice parse(Footer footer, String form) {
    List<String> parts = List.of(form.substring(PREFIX.length()).split("_", -1));
    BitSet bits = BitSet.valueOf(HexFormat.of().parseHex(parts.get(2)));
    BitSet columns = new BitSet();
    int bundle = bundle(footer);
    for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
      columns.set(bit * bundle, Math.min(footer.columns(), (bit + 1) * bundle));
    }
    return new Slice(Integer.parseInt(parts.get(0)), Integer.parseInt(parts.get(1)), columns);
  }

  String form(Footer footer) {
    BitSet bits = new BitSet();
    int bundle = bundle(footer);
    for (int at = columns.nextSetBit(0); at >= 0; at = columns.nextSetBit(at + 1)) {
      bits.set(at / bundle);
    }
    return PREFIX + from + "_" + to + "_" + HexFormat.of().formatHex(bits.toByteArray());
  }

  boolean has(BitSet wanted) {
    BitSet lacking = (BitSet) wanted.clone();
    lacking.andNot(columns);
    return lacking.isEmpty();
  }

  boolean contains(Slice other) {
    return from <= other.from && to >= other.to && has(other.columns);
  }

  boolean overlaps(Slice other) {
    return from < other.to && other.from < to && columns.intersects(other.columns);
  }

  Slice plus(BitSet more) {
    BitSet both = (BitSet) columns.clone();
    both.or(more);
    return new Slice(from, to, both);
  }
}
