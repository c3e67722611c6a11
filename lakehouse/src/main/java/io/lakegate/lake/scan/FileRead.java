package io.lakegate.lake.scan;

import io.lakegate.lake.fetch.Piece;
import io.lakegate.lake.fetch.Transfer;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a scan reads of one file.
 *
 * @param pieces in the file's order; none if no row group can match
 * @param columns the file's schema if the pieces are slices, which have only a part of it
 * @param wantedBytes those of the wanted columns in the row groups that can match, if known
 * @param unseen the Bloom filters that were not at hand, and that may rule out more
 */
public record FileRead(
    List<Piece> pieces,
    @Nullable ParquetColumns columns,
    OptionalLong wantedBytes,
    Transfer unseen) {

  /** A file that is read as one piece. */
  public static FileRead of(Piece piece) {
    return new FileRead(List.of(piece), null, OptionalLong.empty(), Transfer.NONE);
  }

  /** What must be fetched, at most. */
  public Transfer missing() {
    return pieces.stream().map(Piece::missing).reduce(unseen, Transfer::plus);
  }

  /** The room that the pieces take. */
  public long bytes() {
    return pieces.stream().mapToLong(Piece::bytes).sum();
  }
}
