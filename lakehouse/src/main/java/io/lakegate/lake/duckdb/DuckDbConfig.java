package io.lakegate.lake.duckdb;

import java.nio.file.Path;
import java.util.List;

/**
 * The limits of one DuckDB instance.
 *
 * @param spillFolder for this instance alone: spill files found in it at the start are deleted
 * @param spillBytes 0 for DuckDB's default, nine tenths of the disk's free space
 * @param dataFolders where the instance may read and write files
 */
public record DuckDbConfig(
    long memoryBytes, int threads, Path spillFolder, long spillBytes, List<Path> dataFolders) {
  public DuckDbConfig {
    dataFolders = dataFolders.stream().map(folder -> folder.toAbsolutePath().normalize()).toList();
  }
}
