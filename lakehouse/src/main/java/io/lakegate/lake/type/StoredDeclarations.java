package io.lakegate.lake.type;

import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.StoredExpression;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's {@link Declarations} in its metadata. Where Iceberg has a place for one, that
 * place decides: a comment is the field's {@code doc}, and the primary key is the identifier
 * fields. The rest is JSON in one property, under the names of the records' components.
 */
public final class StoredDeclarations {
  public static final String PROPERTY = "lakegate.declarations";

  /** Stands for a property that cannot be read: queries go on, and no row can be stored. */
  private static final Declarations UNREADABLE =
      Declarations.NONE.withChecks(
          List.of(
              new Declarations.Check(
                  PROPERTY + " is readable",
                  new StoredExpression(
                      StoredExpression.Dialect.POSTGRES, List.of("false"), List.of()),
                  false)));

  private StoredDeclarations() {}

  /** What holds of this schema, whichever engine has changed it last. */
  static Declarations read(String table, Schema schema, Map<String, String> properties) {
    Declarations declared =
        parsed(properties.get(PROPERTY)).onlyOn(id -> schema.asStruct().field(id) != null);
    for (NestedField field : schema.columns()) {
      if (field.doc() != null && !field.doc().isEmpty()) {
        declared =
            declared.withColumn(
                field.fieldId(), declared.column(field.fieldId()).withComment(field.doc()));
      }
    }
    Set<Integer> identifiers = schema.identifierFieldIds();
    if (identifiers.equals(identifierFields(declared, schema))) {
      return declared;
    }
    List<Index> indexes = new ArrayList<>(declared.indexes());
    declared.primaryKey().ifPresent(indexes::remove);
    List<Integer> key =
        schema.columns().stream().map(NestedField::fieldId).filter(identifiers::contains).toList();
    if (!key.isEmpty() && key.size() == identifiers.size()) {
      indexes.add(0, Index.on(table + "_pkey", Index.Kind.PRIMARY_KEY, key));
    }
    return declared.withIndexes(indexes);
  }

  private static Declarations parsed(@Nullable String json) {
    try {
      return json == null
          ? Declarations.NONE
          : Optional.ofNullable(JsonUtil.mapper().readValue(json, Declarations.class))
              .orElse(UNREADABLE);
    } catch (IOException e) {
      return UNREADABLE;
    }
  }

  /** The primary key's columns; none if Iceberg does not take their types as identifiers. */
  public static Set<Integer> identifierFields(Declarations declared, Schema schema) {
    List<Integer> key = declared.primaryKey().flatMap(Index::columns).orElse(List.of());
    return key.stream().map(schema::findType).allMatch(StoredDeclarations::identifies)
        ? Set.copyOf(key)
        : Set.of();
  }

  private static boolean identifies(Type type) {
    return type.isPrimitiveType()
        && type.typeId() != Type.TypeID.FLOAT
        && type.typeId() != Type.TypeID.DOUBLE;
  }

  /** The value of {@link #PROPERTY}; empty if there is nothing to keep in it. */
  public static Optional<String> property(Declarations declared) {
    Declarations kept = declared;
    for (int id : declared.columns().keySet()) {
      kept = kept.withColumn(id, declared.column(id).withComment(null));
    }
    try {
      return kept.equals(Declarations.NONE)
          ? Optional.empty()
          : Optional.of(JsonUtil.mapper().writeValueAsString(kept));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
