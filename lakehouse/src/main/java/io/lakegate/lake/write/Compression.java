package io.lakegate.lake.write;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.iceberg.TableProperties;

/** A table's Parquet compression, in DuckDB's terms. */
public record Compression(String codec, OptionalInt level) {
  /** Refuses a codec or level that cannot be written. */
  public static Compression of(Map<String, String> properties) {
    String codec =
        properties
            .getOrDefault(TableProperties.PARQUET_COMPRESSION, "zstd")
            .toLowerCase(Locale.ROOT);
    if (!Set.of("zstd", "snappy", "gzip", "lz4", "lz4_raw", "brotli", "uncompressed")
        .contains(codec)) {
      throw new GatewayException(
              ErrorCode.INVALID_PARAMETER_VALUE,
              "the Parquet compression \"" + codec + "\" is not supported")
          .withHint("Use zstd, snappy, gzip, lz4, brotli or uncompressed.");
    }
    String level = properties.get(TableProperties.PARQUET_COMPRESSION_LEVEL);
    if (level == null || !codec.equals("zstd")) {
      return new Compression(codec, OptionalInt.empty());
    } else if (!level.matches("-?\\d{1,2}") || Integer.parseInt(level) > 22) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE,
          "the zstd level must be a number up to 22, not \"" + level + "\"");
    }
    return new Compression(codec, OptionalInt.of(Integer.parseInt(level)));
  }

  String copyOptions() {
    return "COMPRESSION '"
        + codec
        + "'"
        + (level.isPresent() ? ", COMPRESSION_LEVEL " + level.getAsInt() : "");
  }
}
