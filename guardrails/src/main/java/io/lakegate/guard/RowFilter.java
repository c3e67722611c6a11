package io.lakegate.guard;

/** A condition, in PostgreSQL's dialect, that the visible rows of some tables meet. */
public record RowFilter(NamePattern table, String where) {}
