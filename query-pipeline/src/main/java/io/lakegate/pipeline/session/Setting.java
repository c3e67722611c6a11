package io.lakegate.pipeline.session;

import java.util.Locale;

/**
 * A session setting, under PostgreSQL's name for it.
 *
 * @param reported whether clients are told of each change
 * @param check turns what a client wrote into the form that {@code SHOW} gives, or refuses it
 */
record Setting(String name, String initial, boolean reported, Check check, String description) {

  interface Check {
    String canonical(String name, String value);
  }

  /** Names are matched without regard to case. */
  String key() {
    return name.toLowerCase(Locale.ROOT);
  }
}
