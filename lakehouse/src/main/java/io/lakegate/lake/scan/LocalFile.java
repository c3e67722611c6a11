package io.lakegate.lake.scan;

/** A planned file, the Parquet file on this machine that DuckDB reads for it, and its columns. */
public record LocalFile(PlannedFile file, String path, ParquetColumns columns) {}
