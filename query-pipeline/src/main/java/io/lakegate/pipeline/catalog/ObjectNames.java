package io.lakegate.pipeline.catalog;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.sql.function.Identifiers;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Goes between names and OIDs, for {@code regclass} and its kin. */
record ObjectNames(Inventory lake) {

  /** A cast from text, which also takes a number. */
  long existing(String type, String text) {
    if (text.matches("\\d{1,10}|-")) {
      return text.equals("-") ? 0 : Long.parseLong(text);
    }
    return find(type, text)
        .orElseThrow(
            () ->
                switch (type) {
                  case "regclass" -> missing(ErrorCode.UNDEFINED_TABLE, "relation", text);
                  case "regnamespace" -> missing(ErrorCode.UNDEFINED_SCHEMA, "schema", text);
                  case "regproc" -> missing(ErrorCode.UNDEFINED_FUNCTION, "function", text);
                  default ->
                      missing(ErrorCode.UNDEFINED_OBJECT, type.substring("reg".length()), text);
                });
  }

  static GatewayException missing(ErrorCode code, String what, String name) {
    return new GatewayException(code, what + " \"" + name.replace("\"", "") + "\" does not exist");
  }

  Optional<Long> find(String type, String text) {
    if (type.equals("regtype")) {
      return PgType.named(text).map(PgType::oid);
    }
    List<String> parts = Identifiers.parse(text);
    if (parts.isEmpty()) {
      throw new GatewayException(ErrorCode.INVALID_NAME, "invalid name syntax");
    }
    String name = String.join(".", parts);
    return switch (type) {
      case "regclass" -> relation(parts).map(Relation::oid).or(() -> part(parts));
      case "regnamespace" -> lake.schema(name).map(Inventory.Schema::oid);
      case "regrole" ->
          Stream.of(lake.userOid(), Inventory.OWNER_OID)
              .filter(oid -> role(oid).equals(Optional.of(name)))
              .findFirst();
      default ->
          TypeRows.PROCEDURES.values().stream()
              .filter(each -> name.equals(each.name()) || name.equals("pg_catalog." + each.name()))
              .map(TypeRows.Procedure::oid)
              .findFirst();
    };
  }

  private Optional<Relation> relation(List<String> parts) {
    int last = parts.size() - 1;
    if (last == 0) {
      return lake.visible(parts.get(0));
    }
    boolean database =
        last > 1 && List.of(lake.user().database(), lake.user().catalog()).contains(parts.get(0));
    return lake.relation(String.join(".", parts.subList(database ? 1 : 0, last)), parts.get(last));
  }

  /** The OID of an index or a sequence. */
  private Optional<Long> part(List<String> parts) {
    int last = parts.size() - 1;
    List<String> schemas =
        last == 0 ? lake.user().searchPath() : List.of(String.join(".", parts.subList(0, last)));
    String name = parts.get(last);
    // A name that was made up begins with its table's, so the others are seldom read.
    return schemas.stream()
        .flatMap(schema -> lake.schema(schema).stream())
        .flatMap(schema -> lake.in(schema).values().stream())
        .filter(Relation::isTable)
        .sorted(Comparator.comparing(table -> !name.startsWith(table.name())))
        .flatMap(table -> new Declared(lake, table).parts())
        .filter(part -> part.name().equals(name))
        .map(Declared.Part::oid)
        .findFirst();
  }

  String shown(Declared.Part part) {
    return isVisible(part) ? Identifiers.quoted(part.name()) : part.qualifiedName();
  }

  boolean isVisible(Declared.Part part) {
    String schema = part.owner().table().schema().name();
    return schema.equals(TableName.TEMP_SCHEMA) || lake.user().searchPath().contains(schema);
  }

  /** The name that leads back to the OID; the number itself if there is no such object. */
  String shown(String type, long oid) {
    Optional<String> name =
        switch (type) {
          case "regclass" ->
              lake.relation(oid)
                  .map(this::shown)
                  .or(() -> Declared.part(lake, oid).map(this::shown));
          case "regtype" -> PgType.withOid(oid).map(PgType::sqlName);
          case "regnamespace" -> schema(oid).map(schema -> Identifiers.quoted(schema.name()));
          case "regrole" -> role(oid).map(Identifiers::quoted);
          default ->
              Optional.ofNullable(TypeRows.PROCEDURES.get(oid)).map(TypeRows.Procedure::name);
        };
    return name.orElse(oid == 0 ? "-" : Long.toString(oid));
  }

  private String shown(Relation relation) {
    return (isVisible(relation) ? "" : Identifiers.quoted(relation.schema().name()) + ".")
        + Identifiers.quoted(relation.name());
  }

  boolean isVisible(Relation relation) {
    return lake.visible(relation.name()).filter(found -> found.oid() == relation.oid()).isPresent();
  }

  Optional<Inventory.Schema> schema(long oid) {
    return lake.schemas().stream().filter(schema -> schema.oid() == oid).findFirst();
  }

  Optional<String> role(long oid) {
    return oid == Inventory.OWNER_OID
        ? Optional.of(Inventory.OWNER)
        : Optional.of(lake.user().name()).filter(name -> oid == lake.userOid());
  }
}
