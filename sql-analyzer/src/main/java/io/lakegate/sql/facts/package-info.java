/**
 * What a typed query reads: its tables, their columns, and the conditions that let files be
 * skipped.
 */
@NullMarked
package io.lakegate.sql.facts;

import org.jspecify.annotations.NullMarked;
