package io.lakegate.sql.mysql;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.TypeRules;
import io.lakegate.sql.mysql.function.MysqlDateArithmetic;
import io.lakegate.sql.mysql.function.MysqlDecimals;
import io.lakegate.sql.tree.Expr;
import java.util.List;
import java.util.Set;

/** Finds the type that MySQL gives to the branches of a construct such as {@code CASE}. */
record CommonTypes(Binding binding) {
  DataType of(List<Expr> values, String construct) {
    values.forEach(MysqlDecimals::requireCarried);
    DataType type =
        MysqlDecimals.withZeros(commonCarrier(values, construct).carrier(), construct, values);
    if (MysqlTypes.hasClock(type)) {
      return MysqlTypes.withDigits(type, new FractionDigits(binding).most(values));
    } else if (values.stream()
            .allMatch(value -> value.isNullConstant() || value.type().equals(MysqlTypes.UNSIGNED))
        && type.is(TypeKind.NUMERIC)) {
      return MysqlTypes.UNSIGNED;
    }
    return Set.of("CASE", "if", "ifnull", "coalesce").contains(construct)
        ? MysqlDecimals.ofBranches(type)
        : type;
  }

  private DataType commonCarrier(List<Expr> values, String construct) {
    List<TypeKind> kinds =
        values.stream()
            .map(value -> MysqlDateArithmetic.isOfText(value) ? TypeKind.TEXT : value.type().kind())
            .filter(kind -> kind != TypeKind.UNKNOWN)
            .distinct()
            .toList();
    if (kinds.stream().allMatch(TypeKind::isString)) {
      return DataType.TEXT;
    } else if (kinds.size() == 1
        || kinds.stream().allMatch(TypeRules::isPoint)
        || values.stream().anyMatch(value -> !value.type().fields().isEmpty())) {
      return binding.casts.commonType(values, construct);
    } else if (kinds.stream().allMatch(kind -> kind.isNumber() || kind == TypeKind.BOOLEAN)) {
      return binding.casts.commonType(
          values.stream()
              .map(
                  value ->
                      value.type().is(TypeKind.UNKNOWN)
                          ? value
                          : binding.calls.call("_as_number", value))
              .toList(),
          construct);
    }
    return kinds.stream().allMatch(MysqlComparisons::isDuration)
        ? DataType.INTERVAL
        : kinds.stream()
                .allMatch(kind -> MysqlComparisons.isDuration(kind) || TypeRules.isPoint(kind))
            ? DataType.TIMESTAMP
            : kinds.contains(TypeKind.BYTEA) ? DataType.BYTEA : DataType.TEXT;
  }
}
