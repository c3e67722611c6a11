package io.lakegate.lake;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.CommitPlan.TablePlan;
import io.lakegate.lake.CommitStep.Action;
import io.lakegate.lake.StepCalls.Call;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.MetadataChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.jspecify.annotations.Nullable;

/** Puts a commit's changes into an order in which Iceberg's catalogs can make them one by one. */
final class CallSequence {
  private final Lakehouse lakehouse;
  private final CommitPlan plan;
  private final StepCalls steps;
  private final List<Call> calls = new ArrayList<>();

  /** The names that are filled when the commit is over. */
  private final Set<TableName> wanted = new HashSet<>();

  private CallSequence(Lakehouse lakehouse, CommitPlan plan) {
    this.lakehouse = lakehouse;
    this.plan = plan;
    this.steps = new StepCalls(lakehouse);
  }

  static List<Call> of(Lakehouse lakehouse, CommitPlan plan) {
    return new CallSequence(lakehouse, plan).order();
  }

  /** A name that nobody has, beside the given one. */
  static TableName aside(TableName name) {
    String unique = UUID.randomUUID().toString().replace("-", "");
    return new TableName(name.catalog(), name.schema(), "lakegate_" + unique);
  }

  private List<Call> order() {
    plan.tables.forEach(each -> wanted.add(each.table().name()));
    plan.views.forEach(each -> wanted.add(each.name()));
    Comparator<SchemaName> outerFirst = Comparator.comparing(SchemaName::name);
    plan.newSchemas.stream()
        .sorted(outerFirst)
        .forEach(name -> add(CommitStep.of(Action.CREATE_SCHEMA, name)));
    plan.tables.stream().filter(each -> each.handle() == null).forEach(this::create);
    plan.tables.stream().filter(each -> each.handle() != null).forEach(this::update);
    // Every name is cleared before any is filled.
    List<CommitStep> moves = new ArrayList<>();
    for (TablePlan each : plan.tables) {
      Creation creation = each.table().creation();
      TableName from = creation == null ? each.table().origin() : creation.stagedAs();
      move(
          Action.RENAME_TABLE,
          from,
          each.table().name(),
          OpenCatalog.identity(each.updated()),
          moves);
    }
    for (Pending.View view : plan.views) {
      move(
          Action.RENAME_VIEW,
          view.origin(),
          view.name(),
          view.base() == null ? "" : view.base().uuid(),
          moves);
    }
    List<CommitStep> drops = new ArrayList<>();
    plan.droppedViews.forEach(
        (name, view) ->
            drops.add(
                CommitStep.of(
                    Action.DROP_VIEW,
                    clear(Action.RENAME_VIEW, name, view.uuid()),
                    name,
                    view.uuid())));
    plan.droppedTables.forEach(
        (name, id) ->
            drops.add(
                CommitStep.of(Action.DROP_TABLE, clear(Action.RENAME_TABLE, name, id), name, id)));
    moves.forEach(this::add);
    plan.views.stream().filter(Pending.View::redefined).forEach(this::define);
    drops.forEach(this::add);
    plan.oldSchemas.stream()
        .sorted(outerFirst.reversed())
        .forEach(name -> add(CommitStep.of(Action.DROP_SCHEMA, name)));
    return calls;
  }

  private void add(CommitStep step) {
    calls.add(steps.of(step));
  }

  private void create(TablePlan table) {
    calls.add(requireNonNull(table.table().creation()).call(table.updated(), steps));
  }

  private void update(TablePlan table) {
    if (!table.changesMetadata()) {
      return;
    }
    TableName name = requireNonNull(table.table().origin());
    TableOperations operations = requireNonNull(table.handle()).operations();
    // The look-up takes a new handle, since a commit that timed out still occupies the old one.
    calls.add(
        new Call(
            TableUpdates.step(name, table.base(), table.updated()),
            () -> operations.commit(table.base(), table.updated()),
            () ->
                new MetadataChange(table.base(), table.updated())
                    .outcomeIn(
                        Tables.metadata(
                            lakehouse.source(name.catalog()).load(name).orElseThrow()))));
  }

  private void move(
      Action rename, @Nullable TableName from, TableName to, String id, List<CommitStep> moves) {
    if (from != null && !from.equals(to)) {
      moves.add(CommitStep.of(rename, clear(rename, from, id), to, id));
    }
  }

  /** Moves a table or a view aside if another is to have its name, and says where it then is. */
  private TableName clear(Action rename, TableName name, String id) {
    if (!wanted.contains(name)) {
      return name;
    }
    TableName aside = aside(name);
    add(CommitStep.of(rename, name, aside, id));
    return aside;
  }

  private void define(Pending.View view) {
    ViewMetadata base = view.base();
    add(
        new CommitStep(
            Action.PUT_VIEW,
            view.name(),
            view.name(),
            "",
            ViewMetadataParser.toJson(view.definition().at("unplaced")),
            base == null ? "" : ViewMetadataParser.toJson(base)));
  }
}
