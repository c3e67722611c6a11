package io.lakegate.sql.tree;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What may accompany the arguments of an aggregate. */
public record Modifiers(
    boolean distinct, List<SortKey> order, @Nullable Expr filter, @Nullable Window window) {
  public static final Modifiers NONE = new Modifiers(false, List.of(), null, null);

  void addExpressions(List<Expr> into) {
    order.forEach(key -> into.add(key.value()));
    if (filter != null) {
      into.add(filter);
    }
    if (window != null) {
      into.addAll(window.partition());
      window.order().forEach(key -> into.add(key.value()));
      if (window.frame() != null) {
        Stream.of(window.frame().start(), window.frame().end())
            .flatMap(bound -> Stream.ofNullable(bound.offset()))
            .forEach(into::add);
      }
    }
  }
}
