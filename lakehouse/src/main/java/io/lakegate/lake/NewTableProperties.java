package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.type.SqlTypes;
import io.lakegate.lake.type.StoredDeclarations;
import io.lakegate.lake.write.Compression;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.TableProperties;

/** Checks the properties that a client asks for, so that none makes a table that cannot be used. */
final class NewTableProperties {
  /** These would let a client choose where the server writes, or which classes it loads. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "(write\\..*\\.path|.*[.-]impl|location|encryption\\..*|"
              + Pattern.quote(StoredDeclarations.PROPERTY)
              + "|"
              + Pattern.quote(SqlTypes.DECLARED_TYPE)
              + ".*)");

  private static final Pattern WHOLE_NUMBER =
      Pattern.compile(
          "(commit|write|read|history)\\..*(-bytes|-ms|-retries|-max|-to-merge|-to-keep|-limit)");

  private static final Set<String> MODES =
      Set.of(TableProperties.DELETE_MODE, TableProperties.UPDATE_MODE, TableProperties.MERGE_MODE);

  private NewTableProperties() {}

  static Map<String, String> of(Map<String, String> requested) {
    requested.forEach(NewTableProperties::check);
    Compression.of(requested);
    return requested;
  }

  /** Iceberg's own default copies a whole file to change one row. */
  static Map<String, String> withDefaults(Map<String, String> requested) {
    Map<String, String> all = new HashMap<>(of(requested));
    if (!"1".equals(all.get(TableProperties.FORMAT_VERSION))) {
      MODES.forEach(key -> all.putIfAbsent(key, "merge-on-read"));
    }
    return all;
  }

  /** The name mapping says which column the values in imported files are, masked or not. */
  static void checkChangeable(String key) {
    if (RESERVED.matcher(key).matches() || key.equals(TableProperties.DEFAULT_NAME_MAPPING)) {
      throw reserved(key);
    }
  }

  private static GatewayException reserved(String key) {
    return new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        "table property \"" + key + "\" cannot be set through the gateway");
  }

  private static void check(String key, String value) {
    if (RESERVED.matcher(key).matches()) {
      throw reserved(key);
    } else if (key.equals(TableProperties.DEFAULT_FILE_FORMAT)
        && !value.equalsIgnoreCase("parquet")) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "tables are written as Parquet, not as \"" + value + "\"");
    } else if (MODES.contains(key) && !value.matches("(?i)copy-on-write|merge-on-read")) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE,
          "table property \""
              + key
              + "\" must be copy-on-write or merge-on-read, not \""
              + value
              + "\"");
    } else if (WHOLE_NUMBER.matcher(key).matches() && !value.matches("\\d{1,18}")) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE,
          "table property \"" + key + "\" must be a whole number, not \"" + value + "\"");
    }
  }
}
