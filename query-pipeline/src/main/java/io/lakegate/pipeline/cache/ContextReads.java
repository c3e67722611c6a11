package io.lakegate.pipeline.cache;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Counters;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.sql.AnalysisContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Notes all that one analysis asks of its context, so that another can be asked the same. */
final class ContextReads implements TableResolver {
  private final AnalysisContext context;
  private final List<Predicate<AnalysisContext>> checks = new ArrayList<>();
  private boolean checkable = true;

  /** The questions, in the order in which they were asked, with their answers. */
  record Answers(List<Predicate<AnalysisContext>> checks) {
    boolean holdIn(AnalysisContext other) {
      try {
        return checks.stream().allMatch(check -> check.test(other));
      } catch (GatewayException leftToTheAnalysis) {
        return false;
      }
    }
  }

  ContextReads(AnalysisContext context) {
    this.context = context;
  }

  /** The parts of a context that {@link #watched} passes on unwatched. */
  static List<?> constants(AnalysisContext context) {
    return List.of(
        context.user(),
        context.database(),
        context.catalog(),
        List.copyOf(context.searchPath()),
        context.timeZone(),
        context.version());
  }

  AnalysisContext watched() {
    return new AnalysisContext(
        this,
        context.user(),
        context.database(),
        context.catalog(),
        context.searchPath(),
        context.timeZone(),
        this::now,
        name -> ask(any -> any.settings().apply(name)),
        context.version());
  }

  /** Empty if the analysis met the clock, the system catalogs' functions, a mask or a filter. */
  Optional<Answers> answers() {
    return checkable ? Optional.of(new Answers(List.copyOf(checks))) : Optional.empty();
  }

  private <T> T ask(Function<AnalysisContext, T> question) {
    boolean wasCheckable = checkable;
    // The analyzer may catch a failure and go on, having learnt something that is not noted.
    checkable = false;
    T answer = question.apply(context);
    checkable = wasCheckable;
    checks.add(other -> answer.equals(question.apply(other)));
    return answer;
  }

  private Instant now() {
    checkable = false;
    return context.now();
  }

  @Override
  public Optional<TableSchema> table(TableRef ref) {
    Optional<TableSchema> schema = ask(any -> any.tables().table(ref));
    checkable &= schema.isEmpty() || schema.get().restriction() == null;
    return schema;
  }

  @Override
  public Optional<ViewDefinition> view(TableName name) {
    return ask(any -> any.tables().view(name));
  }

  @Override
  public boolean hasCatalog(String name) {
    return ask(any -> any.tables().hasCatalog(name));
  }

  @Override
  public Optional<String> catalogNamed(String name) {
    return ask(any -> any.tables().catalogNamed(name));
  }

  @Override
  public boolean hasSchema(SchemaName name) {
    return ask(any -> any.tables().hasSchema(name));
  }

  @Override
  public List<TableName> tables(SchemaName schema) {
    return ask(any -> any.tables().tables(schema));
  }

  @Override
  public Optional<Counters> counters() {
    checkable = false;
    return context.tables().counters();
  }

  @Override
  public Optional<Introspection> introspection() {
    checkable = false;
    return context.tables().introspection();
  }
}
