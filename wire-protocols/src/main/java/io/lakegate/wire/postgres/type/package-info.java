/** PostgreSQL's types, and their text and binary forms. Internal to this module. */
@NullMarked
package io.lakegate.wire.postgres.type;

import org.jspecify.annotations.NullMarked;
