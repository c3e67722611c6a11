package io.lakegate.pipeline.session;

import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.Weights;
import io.lakegate.pipeline.NativeStatement;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A statement whose syntax tree, a hundred times the size of its text, is not kept. Whoever needs
 * the tree takes a turn, and parses the text again unless the tree is still there.
 */
final class LargeStatement implements ParsedStatement {
  private final String script;
  private final int start;
  private final int end;
  private final Supplier<ParsedStatement> parser;
  private WeakReference<ParsedStatement> tree;

  private LargeStatement(
      String script,
      int start,
      int end,
      Supplier<ParsedStatement> parser,
      @Nullable ParsedStatement tree) {
    this.script = script;
    this.start = start;
    this.end = end;
    this.parser = parser;
    this.tree = new WeakReference<>(tree);
  }

  /**
   * Stands in for a statement that is a large part of its script. Parsing a whole script again for
   * each of many small parts would take too long.
   */
  static ParsedStatement of(
      String script, ParsedStatement parsed, Supplier<ParsedStatement> parser) {
    int length = parsed.sql().length();
    if (length < script.length() / 8
        || parsed.directive().isPresent()
        || parsed instanceof NativeStatement) {
      return parsed;
    }
    int start = script.indexOf(parsed.sql());
    return start < 0 ? parsed : new LargeStatement(script, start, start + length, parser, parsed);
  }

  /** Changes the tree of any statement: a large one's, whenever that is made. */
  static ParsedStatement map(ParsedStatement statement, UnaryOperator<ParsedStatement> change) {
    return statement instanceof LargeStatement large
        ? new LargeStatement(
            large.script, large.start, large.end, () -> change.apply(large.tree()), null)
        : change.apply(statement);
  }

  ParsedStatement tree() {
    ParsedStatement parsed = tree.get();
    if (parsed == null) {
      parsed = parser.get();
      tree = new WeakReference<>(parsed);
    }
    return parsed;
  }

  /** All that is parsed to get the tree. */
  String script() {
    return script;
  }

  @Override
  public String sql() {
    return script.substring(start, end);
  }

  @Override
  public long weight() {
    return Weights.ofText(script);
  }
}
