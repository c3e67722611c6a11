package io.lakegate.pipeline.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.CatalogType;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.value.TypeNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One system catalog's name and columns, from {@code relations.txt}. */
record Definition(String schema, String name, long oid, boolean view, TableSchema columns) {
  static final List<Definition> ALL = read("relations.txt");

  static List<Definition> read(String file) {
    return Stream.of(resource(file).split("\n(?! )")).map(Definition::parse).toList();
  }

  static Optional<Definition> named(String schema, String name) {
    return ALL.stream()
        .filter(each -> each.name.equals(name) && each.schema.equals(schema))
        .findFirst();
  }

  /** The text of one of this package's files, without its comments. */
  static String resource(String name) {
    try (InputStream in = requireNonNull(Definition.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .collect(joining("\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Definition parse(String entry) {
    String[] words = entry.split("[\\s.]+", -1);
    List<TableColumn> columns = new ArrayList<>();
    for (int i = 4; i < words.length; i++) {
      String[] column = words[i].split("[:!]", -1);
      columns.add(new TableColumn(i - 3, column[0], type(column[1]), column.length > 2));
    }
    return new Definition(
        words[0],
        words[1],
        Long.parseLong(words[2]),
        words[3].equals("v"),
        new TableSchema(columns));
  }

  private static DataType type(String name) {
    if (name.equals("int2vector")) {
      return CatalogType.INT2VECTOR;
    } else if (name.startsWith("_")) {
      return DataType.array(type(name.substring(1)));
    }
    return name.equals("char") ? CatalogType.CHAR.type() : TypeNames.plain(name).orElseThrow();
  }
}
