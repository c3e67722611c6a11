package io.lakegate.pipeline.session;

import java.util.function.Consumer;

/**
 * A system variable, under MySQL's name for it.
 *
 * @param flag whether {@code SHOW} gives its 1 and 0 as ON and OFF
 * @param check turns what a client wrote into the form that {@code SELECT} gives, or refuses it
 */
record MysqlVariable(String name, String initial, boolean flag, Check check) {
  interface Check {
    /** A value that is taken, but changes less than it would in MySQL, leaves a warning. */
    String canonical(String name, String value, Consumer<String> warn);
  }
}
