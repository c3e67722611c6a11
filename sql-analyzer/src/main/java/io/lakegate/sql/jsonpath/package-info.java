/** The SQL/JSON path language, as PostgreSQL's {@code jsonb_path_query} and its kin take it. */
@NullMarked
package io.lakegate.sql.jsonpath;

import org.jspecify.annotations.NullMarked;
