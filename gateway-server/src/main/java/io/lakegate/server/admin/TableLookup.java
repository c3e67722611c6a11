package io.lakegate.server.admin;

import io.lakegate.agent.config.TableNames;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.TableState;
import java.util.List;

/** Reads {@code catalog.schema.table}. The catalog may be left out, and is then the first. */
final class TableLookup {
  private final Lakehouse lake;

  TableLookup(Lakehouse lake) {
    this.lake = lake;
  }

  TableName name(String text) {
    List<String> parts = TableNames.parts(text);
    int last = parts.size() - 1;
    if (last == 0) {
      throw new GatewayException(ErrorCode.UNDEFINED_TABLE, "\"" + text + "\" lacks a schema")
          .withHint("Write a table as catalog.schema.table.");
    }
    boolean full = last > 1 && lake.catalogs().contains(parts.get(0));
    return new TableName(
        full ? parts.get(0) : lake.catalogs().iterator().next(),
        String.join(".", parts.subList(full ? 1 : 0, last)),
        parts.get(last));
  }

  TableState existing(String text) {
    return existing(name(text));
  }

  TableState existing(TableName name) {
    return lake.state(name).orElseThrow(() -> missing(name));
  }

  static GatewayException missing(TableName name) {
    return new GatewayException(ErrorCode.UNDEFINED_TABLE, "table \"" + name + "\" does not exist");
  }
}
