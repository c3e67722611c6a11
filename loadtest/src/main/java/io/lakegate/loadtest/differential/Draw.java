package io.lakegate.loadtest.differential;

import java.util.Random;
import java.util.function.Consumer;

/** Random queries of one of a grammar's kinds. The same seed gives the same queries. */
public record Draw(Grammar grammar, String kind, long seed, int count) {
  /** After this many queries, the session gets another of the grammar's settings. */
  private static final int BLOCK = 25;

  record Case(String setting, Derivation query) {}

  void forEach(Consumer<Case> action) {
    Random random = new Random(seed);
    String setting = "";
    for (int i = 0; i < count; i++) {
      if (i % BLOCK == 0) {
        setting = grammar.draw("setting", random).sql();
      }
      action.accept(new Case(setting, grammar.draw(kind, random)));
    }
  }

  /** Puts each query to the reference alone. */
  public void record(Reference reference) {
    forEach(each -> reference.answer(each.setting, each.query.sql()));
  }
}
