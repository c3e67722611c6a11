package io.lakegate.lake.scan;

import io.lakegate.lake.fetch.Piece;

/**
 * A Parquet file on this machine that DuckDB reads for a planned file, or for a run of its rows.
 *
 * @param columns those of the whole file. A slice has only the ones that were asked for
 */
public record LocalFile(PlannedFile file, String path, ParquetColumns columns, Piece.Rows rows) {}
