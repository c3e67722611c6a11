package io.lakegate.lake.fetch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.FileCache.Copy;
import io.lakegate.lake.catalog.FileCache.Use;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.fetch.Ranges.Move;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Chooses the slices that give a scan its part of one file, and makes those that are missing. */
final class Slicer {
  /** Slices of the same rows are merged unless one is this many times the other. */
  private static final int UNLIKE = 4;

  private final FileCache cache;
  private final FileCache.Source source;
  private final Footer footer;
  private final Ranges ranges;

  Slicer(FileCache cache, FileCache.Source source, Footer footer, Ranges ranges) {
    this.cache = cache;
    this.source = source;
    this.footer = footer;
    this.ranges = ranges;
  }

  private List<Slice> cached() {
    return cache.forms(source, Slice::isForm).stream()
        .map(form -> Slice.parse(footer, form))
        .sorted(comparingInt(slice -> slice.from() - slice.to()))
        .toList();
  }

  /** Pieces in the file's order that have each of the row groups once, and perhaps others. */
  List<Piece> pieces(BitSet groups, BitSet columns, Cut cut) {
    List<Slice> cached = cached();
    List<Piece> pieces = new ArrayList<>();
    boolean joined = cut == Cut.JOINED && groups.cardinality() == footer.groups();
    BitSet taken = new BitSet();
    for (Slice slice : cached) {
      int length = slice.to() - slice.from();
      if (slice.has(columns)
          && reaches(groups, slice)
          && !reaches(taken, slice)
          && (!joined || length == footer.groups())
          && (cut != Cut.CLOSE
              || length <= UNLIKE * groups.get(slice.from(), slice.to()).cardinality())) {
        taken.set(slice.from(), slice.to());
        pieces.add(piece(slice, Transfer.NONE, List.of()));
      }
    }
    BitSet left = (BitSet) groups.clone();
    left.andNot(taken);
    for (Slice run :
        runs(left, columns, joined ? Long.MAX_VALUE : StoredParquet.stripeBytes(cache))) {
      Slice slice = cut == Cut.BARE ? run : merged(run, cached);
      List<String> superseded =
          cached.stream()
              .filter(old -> cut != Cut.BARE && slice.contains(old) && areAlike(old, slice))
              .map(old -> old.form(footer))
              .toList();
      List<Move> missing = footer.layout(slice);
      cached.stream().filter(slice::overlaps).forEach(old -> take(missing, old));
      pieces.add(piece(slice, Ranges.cost(missing), superseded));
    }
    pieces.sort(comparingLong(piece -> piece.rows().first()));
    return pieces;
  }

  private static boolean reaches(BitSet groups, Slice slice) {
    int first = groups.nextSetBit(slice.from());
    return first >= 0 && first < slice.to();
  }

  /** Runs end where the file's stripes do, so that different scans make slices of the same rows. */
  private List<Slice> runs(BitSet groups, BitSet wanted, long stripeBytes) {
    List<Slice> runs = new ArrayList<>();
    if (groups.isEmpty()) {
      return runs;
    }
    BitSet columns = (BitSet) wanted.clone();
    if (columns.isEmpty()) {
      columns.set(footer.narrowest());
    }
    long stripe = 0;
    int from = -1;
    for (int group = 0; group <= groups.length(); group++) {
      long bytes = group < footer.groups() ? footer.bytes(group) : 0;
      boolean full = stripe + bytes > stripeBytes;
      stripe = full ? bytes : stripe + bytes;
      if (from >= 0 && (full || !groups.get(group))) {
        runs.add(Slice.of(footer, from, group, columns));
        from = -1;
      }
      from = from < 0 && groups.get(group) ? group : from;
    }
    return runs;
  }

  private Slice merged(Slice run, List<Slice> cached) {
    Slice merged = run;
    for (Slice old : cached) {
      if (old.from() == run.from() && old.to() == run.to() && areAlike(old, run)) {
        merged = merged.plus(old.columns());
      }
    }
    return merged;
  }

  /** Narrow columns that are in use must not become part of wide ones that are not. */
  private boolean areAlike(Slice old, Slice other) {
    long first = 0;
    long second = 0;
    for (int group = old.from(); group < old.to(); group++) {
      first += footer.bytes(group, old.columns());
      second += footer.bytes(group, other.columns());
    }
    return Math.max(first, second) <= UNLIKE * Math.min(first, second);
  }

  private Piece piece(Slice slice, Transfer missing, List<String> superseded) {
    long first = footer.firstRow(slice.from());
    return new Piece(
        cache,
        source,
        slice.form(footer),
        new Piece.Rows(first, footer.firstRow(slice.to()) - first),
        footer.bytes(slice),
        missing,
        target -> write(slice, target),
        superseded);
  }

  /** Removes the chunks that a slice has, and returns them as moves out of its file. */
  private List<Move> take(List<Move> missing, Slice donor) {
    Map<Long, Move> held =
        footer.layout(donor).stream()
            .collect(Collectors.toMap(Move::start, move -> move, (one, other) -> one));
    List<Move> taken = new ArrayList<>();
    for (Iterator<Move> moves = missing.iterator(); moves.hasNext(); ) {
      Move move = moves.next();
      Move there = held.get(move.start());
      if (there != null && there.length() == move.length()) {
        taken.add(new Move(there.target(), move.length(), move.target()));
        moves.remove();
      }
    }
    return taken;
  }

  private void write(Slice slice, Path path) throws IOException {
    List<Move> missing = footer.layout(slice);
    long end = Footer.HEADER_BYTES + missing.stream().mapToLong(Move::length).sum();
    try (FileChannel target =
        FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      Ranges.write(ByteBuffer.wrap(ParquetFooter.MAGIC.getBytes(US_ASCII)), target, 0);
      for (Slice donor : cached()) {
        try (Copy copy =
            donor.overlaps(slice) ? cache.open(source, donor.form(footer), Use.BACKGROUND) : null) {
          if (copy != null) {
            copy(copy.path(), take(missing, donor), target);
          }
        }
      }
      ranges.copy(missing, target);
      Ranges.write(ByteBuffer.wrap(footer.ending(slice)), target, end);
    }
  }

  private static void copy(Path path, List<Move> moves, FileChannel target) throws IOException {
    try (FileChannel donor = FileChannel.open(path)) {
      for (Move move : moves) {
        target.position(move.target());
        for (long at = move.start(); at < move.end(); ) {
          long copied = donor.transferTo(at, move.end() - at, target);
          if (copied <= 0) {
            throw new EOFException(path + " ends before its last chunk");
          }
          at += copied;
        }
      }
    }
  }
}
