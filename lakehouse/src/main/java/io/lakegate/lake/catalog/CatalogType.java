package io.lakegate.lake.catalog;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;

/** The kinds of catalog that someone else runs. */
public enum CatalogType {
  REST(RestTables.class.getName(), CatalogProperties.URI),
  JDBC(
      "org.apache.iceberg.jdbc.JdbcCatalog",
      CatalogProperties.URI,
      CatalogProperties.WAREHOUSE_LOCATION),
  GLUE("org.apache.iceberg.aws.glue.GlueCatalog"),
  NESSIE(
      "org.apache.iceberg.nessie.NessieCatalog",
      CatalogProperties.URI,
      CatalogProperties.WAREHOUSE_LOCATION),
  DYNAMODB("org.apache.iceberg.aws.dynamodb.DynamoDbCatalog", CatalogProperties.WAREHOUSE_LOCATION),
  S3TABLES(RestTables.class.getName(), CatalogProperties.WAREHOUSE_LOCATION);

  private static final Pattern TABLE_BUCKET =
      Pattern.compile("arn:aws[a-z-]*:s3tables:([a-z0-9-]+):\\d{12}:bucket/.+");

  private final String implementation;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> required;

  CatalogType(String implementation, String... required) {
    this.implementation = implementation;
    this.required = List.of(required);
  }

  String implementation() {
    return implementation;
  }

  /**
   * The user's properties, on top of the defaults for this kind.
   *
   * @throws IllegalArgumentException if they cannot work
   */
  public Map<String, String> complete(Map<String, String> given) {
    for (String key : required) {
      if (given.getOrDefault(key, "").isBlank()) {
        throw new IllegalArgumentException(
            "a " + name().toLowerCase(Locale.ROOT) + " catalog needs the property \"" + key + "\"");
      }
    }
    for (String key : List.of("type", CatalogProperties.CATALOG_IMPL)) {
      if (given.containsKey(key)) {
        throw new IllegalArgumentException(
            "remove the property \"" + key + "\": the catalog's own type key chooses its kind");
      }
    }
    TimeLimit.of(given);
    Map<String, String> properties = new HashMap<>();
    properties.put(CatalogProperties.FILE_IO_IMPL, RoutingFileIO.class.getName());
    // Otherwise a table that is dropped and made again shares a folder with the old one's files.
    properties.put(CatalogProperties.UNIQUE_TABLE_LOCATION, "true");
    // With Iceberg's waits, made for batch jobs, a write to a store that is down hangs for minutes.
    properties.put("s3.retry.min-wait-ms", "200");
    properties.put("s3.retry.max-wait-ms", "2000");
    properties.put("s3.retry.num-retries", "3");
    properties.put("http-client.apache.socket-timeout-ms", "5000");
    // One connection is slow, so scans and uploads use many.
    properties.put("http-client.apache.max-connections", "512");
    properties.put("s3.multipart.part-size-bytes", Integer.toString(8 << 20));
    properties.put("s3.multipart.num-threads", "8");
    // That would cost each upload one more round trip.
    properties.put("http-client.apache.expect-continue-enabled", "false");
    if (this == JDBC
        && given.getOrDefault(CatalogProperties.URI, "").startsWith("jdbc:postgresql:")) {
      // The driver would wait for ever on a connection that has gone silent.
      properties.put("jdbc.connectTimeout", "5");
      properties.put("jdbc.loginTimeout", "10");
      properties.put("jdbc.socketTimeout", "30");
    }
    if (this == REST || this == S3TABLES) {
      properties.put("rest.client.connection-timeout-ms", "5000");
      properties.put("rest.client.socket-timeout-ms", "30000");
      properties.put("rest.client.max-retries", "2");
      // The client would answer a load of an unchanged table with its old credentials.
      properties.put("rest-table-cache.max-entries", "0");
    }
    if (this == S3TABLES) {
      properties.putAll(
          tableBucket(requireNonNull(given.get(CatalogProperties.WAREHOUSE_LOCATION))));
    }
    properties.putAll(given);
    return properties;
  }

  private static Map<String, String> tableBucket(String arn) {
    Matcher bucket = TABLE_BUCKET.matcher(arn);
    if (!bucket.matches()) {
      throw new IllegalArgumentException(
          "the property \"warehouse\" must be a table bucket's ARN, as in arn:aws:s3tables:us-east-1:111122223333:bucket/sales");
    }
    String region = bucket.group(1);
    return Map.of(
        CatalogProperties.URI,
        "https://s3tables."
            + region
            + (region.startsWith("cn-") ? ".amazonaws.com.cn" : ".amazonaws.com")
            + "/iceberg",
        "rest.auth.type",
        "sigv4",
        "rest.auth.sigv4.delegate-auth-type",
        "none",
        "rest.signing-name",
        "s3tables",
        "rest.signing-region",
        region,
        "client.region",
        region,
        "rest-metrics-reporting-enabled",
        "false");
  }
}
