package io.lakegate.sql.bind;

/** A way in which a dialect binds names and clauses and another does not. */
public enum Convention {
  /** An aggregate over nothing but an outer query's columns belongs to that query. */
  OUTER_AGGREGATES,
  /** Grouping by a table's primary key allows its other columns to be used. */
  KEYED_GROUPS,
  CASELESS_COLUMNS,
  /** Schemas are called databases, and only the selected one is searched. */
  DATABASES,
  /** An assignment of an {@code UPDATE} sees the values that those before it gave. */
  SEQUENTIAL_ASSIGNMENTS,
  /** An update tells the rows that it altered from those that already had the values. */
  COUNTS_ALTERED_ROWS,
  /** The update of a duplicate may name the columns that the insert selects from. */
  UPSERTS_SEE_SOURCE,
  /** An {@code INSERT} gives a value for every column, or for none. */
  FULL_VALUE_LISTS,
  /**
   * What the keys determine may be selected beside {@code GROUP BY}, or sorted by with {@code
   * DISTINCT}.
   */
  DEPENDENT_COLUMNS,
  /** {@code HAVING} sees the select list, and with nothing to group filters the rows themselves. */
  HAVING_ON_OUTPUT,
  SORTED_ROLLUP,
  /** A recursive term is converted to the first term's types, made roomy. */
  CONVERTED_RECURSION,
  /** A table's name does not stand for its row. */
  NO_ROW_VALUES,
  MYSQL_ERROR_CODES,
  /** Inside an expression of {@code ORDER BY} too, an output column wins over an input column. */
  ORDER_ON_OUTPUT,
  /** {@code GROUP BY} does not see output columns, and any constant can be a key. */
  GROUP_ON_INPUT,
  /** The columns of {@code VALUES} and functions have no names, and an alias names all or none. */
  NAMELESS_COLUMNS,
  /** The columns that a join is {@code USING} no longer belong to either side. */
  MERGED_JOIN_COLUMNS,
  /** An aggregate over a window can be {@code DISTINCT}. */
  DISTINCT_WINDOWS,
  /** A recursive query has exactly the types of its first term. */
  EXACT_RECURSION
}
