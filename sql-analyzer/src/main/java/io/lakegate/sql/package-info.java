/**
 * The only module that reads SQL: it parses, binds and classifies statements, and renders them for
 * engines. It does no I/O. This package has the values that go in and come out.
 */
@NullMarked
package io.lakegate.sql;

import org.jspecify.annotations.NullMarked;
