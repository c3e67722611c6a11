package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Slot;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.TypeNames;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks the overload for a call: most exact matches, then most preferred types, then the first. */
public final class Overloads {
  private static final Set<TypeKind> PREFERRED =
      EnumSet.of(
          TypeKind.DOUBLE,
          TypeKind.TEXT,
          TypeKind.TIMESTAMPTZ,
          TypeKind.INTERVAL,
          TypeKind.BOOLEAN);
  private static final int EXACT = 1 << 16;
  private static final int NO_MATCH = -1;

  private Overloads() {}

  /** The element is what {@code T} stands for in this call. */
  public record Choice(Routine routine, DataType element) {}

  static Choice choose(String name, List<Routine> candidates, List<Expr> arguments, Casts casts) {
    Choice best = null;
    int bestScore = NO_MATCH;
    for (Routine routine : candidates) {
      int score = routine.takes(arguments.size()) ? score(routine, arguments) : NO_MATCH;
      DataType element = score > bestScore ? element(routine, arguments, casts) : null;
      if (element != null) {
        best = new Choice(routine, element);
        bestScore = score;
      }
    }
    if (best == null
        && Set.of("coalesce", "greatest", "least").contains(name)
        && !arguments.isEmpty()) {
      casts.commonType(arguments, name.toUpperCase(Locale.ROOT));
    }
    if (best == null) {
      throw missing(name, arguments.stream().map(Expr::type).toList());
    }
    return best;
  }

  private static boolean isOperator(String name) {
    return "+-*/<>=~!@#%^&|`?".indexOf(name.charAt(0)) >= 0;
  }

  static GatewayException missing(String name, List<DataType> types) {
    List<String> shown = types.stream().map(TypeNames::shown).toList();
    String message =
        !isOperator(name)
            ? "function " + name + "(" + String.join(", ", shown) + ") does not exist"
            : "operator does not exist: "
                + (shown.size() == 2 ? shown.get(0) + " " : "")
                + name
                + " "
                + shown.get(shown.size() - 1);
    return new GatewayException(ErrorCode.UNDEFINED_FUNCTION, message)
        .withHint(
            "Check the name, or add explicit type casts. docs/functions.md lists what can be called.");
  }

  private static int score(Routine routine, List<Expr> arguments) {
    boolean wantsArray =
        routine.parameters().stream().anyMatch(slot -> slot.role() == Slot.Role.ARRAY);
    if (wantsArray
        && arguments.stream().noneMatch(argument -> argument.type().is(TypeKind.ARRAY))
        && isOperator(routine.name())) {
      return NO_MATCH;
    }
    int total = 0;
    for (int i = 0; i < arguments.size(); i++) {
      DataType type = arguments.get(i).type();
      Slot slot = routine.parameter(i);
      int score = score(slot, type);
      if (score == NO_MATCH
          || (slot.role() == Slot.Role.ANY
              && type.is(TypeKind.ARRAY)
              && isOperator(routine.name()))) {
        return NO_MATCH;
      }
      // An untyped operand is first taken to be of the other operand's type.
      boolean mirrors =
          type.is(TypeKind.UNKNOWN)
              && arguments.size() == 2
              && isOperator(routine.name())
              && slot.equals(routine.parameter(1 - i))
              && score(slot, arguments.get(1 - i).type()) == EXACT;
      total += mirrors ? EXACT : score;
    }
    return total;
  }

  private static int score(Slot slot, DataType type) {
    boolean unknown = type.is(TypeKind.UNKNOWN);
    DataType wanted = slot.type();
    return switch (slot.role()) {
      case ANY -> 0;
      case ELEMENT -> unknown ? 0 : EXACT;
      case ARRAY -> unknown ? 0 : type.is(TypeKind.ARRAY) ? EXACT : NO_MATCH;
      case EXACT -> {
        boolean losesRange =
            Numerics.isFloating(type)
                && wanted.is(TypeKind.NUMERIC)
                && !Numerics.isFloating(wanted);
        if (losesRange
            || !TypeRules.allows(type, wanted, TypeRules.Coercion.IMPLICIT)
            || (wanted.is(TypeKind.CHAR) && !type.is(TypeKind.CHAR))) {
          yield NO_MATCH;
        }
        yield type.is(wanted.kind())
            ? EXACT
            : unknown && wanted.is(TypeKind.TEXT) ? 2 : PREFERRED.contains(wanted.kind()) ? 1 : 0;
      }
    };
  }

  /** Null when the polymorphic arguments have no type in common. */
  private static @Nullable DataType element(Routine routine, List<Expr> arguments, Casts casts) {
    List<Expr> elements = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Expr argument = arguments.get(i);
      if (routine.parameter(i).role() == Slot.Role.ELEMENT) {
        elements.add(argument);
      } else if (routine.parameter(i).role() == Slot.Role.ARRAY
          && argument.type().is(TypeKind.ARRAY)) {
        elements.add(new Expr.Variable(0, argument.type().element()));
      }
    }
    DataType common = elements.isEmpty() ? DataType.UNKNOWN : casts.commonType(elements);
    if (common == null) {
      return null;
    }
    return common.is(TypeKind.UNKNOWN) ? DataType.TEXT : casts.keepingScales(common, elements);
  }
}
