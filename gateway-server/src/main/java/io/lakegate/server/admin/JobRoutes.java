package io.lakegate.server.admin;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.agent.config.TableNames;
import io.lakegate.agent.procedure.Procedures;
import io.lakegate.api.table.TableName;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Page;
import io.lakegate.server.http.Problem;
import io.lakegate.server.state.StoredJobs;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs any of the SQL procedures as a job. */
final class JobRoutes {
  private static final String PATH = "/api/v1/jobs";
  private static final int MAX_REQUEST = 256 << 10;

  /** These are fields of the request itself. */
  private static final Set<String> NOT_ARGUMENTS = Set.of("table", "dry_run");

  private final Jobs jobs;
  private final StoredJobs store;
  private final TableLookup lookup;
  private final Visibility visibility;

  /** The operation is {@code maintain} by default. */
  record JobRequest(
      String table, @Nullable String operation, @Nullable ObjectNode arguments, boolean dryRun) {}

  record Operation(String name, List<String> arguments, boolean hasDryRun) {}

  JobRoutes(Jobs jobs, StoredJobs store, TableLookup lookup, Visibility visibility) {
    this.jobs = jobs;
    this.store = store;
    this.lookup = lookup;
    this.visibility = visibility;
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get("/api/v1/operations", AccessLevel.VIEWER, "What a job can run")
            .returnsList(Operation.class, call -> operations()),
        ApiRoute.post(PATH, AccessLevel.ADMIN, "Start an operation on a table, or its dry run")
            .accepts(JobRequest.class)
            .bodyLimit(MAX_REQUEST)
            .status(202)
            .returns(JobView.class, this::submit),
        ApiRoute.get(PATH, AccessLevel.VIEWER, "Jobs, newest first")
            .query("table", String.class, "Only those on this table")
            .returnsPage(JobView.class, this::list),
        ApiRoute.get(PATH + "/{id}", AccessLevel.VIEWER, "A job's progress or its result")
            .returns(JobView.class, call -> shown(call, named(call))),
        ApiRoute.post(
                PATH + "/{id}/cancel", AccessLevel.ADMIN, "Stop a job; what it has committed stays")
            .status(202)
            .returns(JobView.class, this::cancel));
  }

  private static List<Operation> operations() {
    return Procedures.signatures().entrySet().stream()
        .map(
            each ->
                new Operation(
                    each.getKey(),
                    each.getValue().stream().filter(name -> !NOT_ARGUMENTS.contains(name)).toList(),
                    each.getValue().contains("dry_run")))
        .toList();
  }

  private JobView submit(ApiCall call) {
    JobRequest request = call.body(JobRequest.class);
    Operation operation = operation(Objects.requireNonNullElse(request.operation(), "maintain"));
    ObjectNode arguments =
        Objects.requireNonNullElseGet(request.arguments(), JsonNodeFactory.instance::objectNode);
    for (var argument : arguments.properties()) {
      if (!operation.arguments().contains(argument.getKey())) {
        throw Problem.badRequest(
            "%s has no argument \"%s\"; it takes %s."
                .formatted(
                    operation.name(),
                    argument.getKey(),
                    operation.arguments().isEmpty()
                        ? "none"
                        : String.join(", ", operation.arguments())));
      }
    }
    if (request.dryRun() && !operation.hasDryRun()) {
      throw Problem.badRequest(operation.name() + " has no dry run.");
    }
    // A where argument probes real values, and a registered file could be a hidden table's.
    if (!visibility.of(call.identity()).seesValues()) {
      throw Problem.forbidden("A user whose own guards hide data may not start jobs.");
    }
    TableName table = lookup.name(request.table());
    if (!Set.of("register_table", Procedures.RESTORE).contains(operation.name())) {
      lookup.existing(table);
    }
    JobView job =
        jobs.submit(
            new RunningJob.Order(
                table, operation.name(), arguments, request.dryRun(), call.identity().user()));
    call.context().header("Location", PATH + "/" + job.id());
    return job;
  }

  private static Operation operation(String name) {
    return operations().stream()
        .filter(operation -> operation.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.badRequest(
                    "There is no operation \"%s\"; there are %s."
                        .formatted(name, String.join(", ", Procedures.signatures().keySet()))));
  }

  private Page<JobView> list(ApiCall call) {
    String table = call.query("table").map(lookup::name).map(TableNames::spell).orElse(null);
    return call.page(
            below -> store.page(table, below, call.limit() + 1).stream(),
            StoredJobs.Row::position,
            jobs::view)
        .only(visibleTo(call))
        .map(job -> shown(call, job));
  }

  private JobView cancel(ApiCall call) {
    JobView job = named(call);
    if (job.status().isOver()) {
      throw Problem.conflict("The job has ended.");
    }
    jobs.cancel(job.id());
    return shown(call, named(call));
  }

  private JobView named(ApiCall call) {
    String id = call.path("id");
    return jobs.find(id)
        .filter(visibleTo(call))
        .orElseThrow(() -> Problem.notFound("There is no job " + id + "."));
  }

  private Predicate<JobView> visibleTo(ApiCall call) {
    Predicate<TableName> visible = visibility.of(call.identity());
    return job -> visible.test(lookup.name(job.table()));
  }

  private JobView shown(ApiCall call, JobView job) {
    return visibility.of(call.identity()).seesValues() ? job : job.forViewer();
  }
}
