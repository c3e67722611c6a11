package io.lakegate.server.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;

/** The tools that run SQL. */
final class QueryTools {
  /** Under the 20 seconds after which the least patient clients give up. */
  static final int USUAL_WAIT_SECONDS = 15;

  static final int USUAL_ROWS = 100;

  /** A caller that gave up on {@code run_query} may never have seen the id. */
  private static final Duration RUN_PATIENCE = Duration.ofMinutes(5);

  private static final Duration START_PATIENCE = Duration.ofHours(1);

  private static final Parameter SQL =
      Parameter.text("sql", "One statement in PostgreSQL's dialect. Name tables as schema.table.");
  private static final Parameter VALUES =
      Parameter.scalars("parameters", "Values for $1, $2 and so on.");
  private static final Parameter ID = Parameter.text("query_id", "From an earlier reply.");
  private static final Parameter ROWS =
      Parameter.number("max_rows", "Rows in this reply.", 1, USUAL_ROWS, Answer.MAX_PAGE_ROWS);
  private static final Parameter OFFSET =
      Parameter.number("offset", "The next_offset of an earlier reply.", 0, 0, Answer.MAX_ROWS);

  private static final Parameter RUN_WAIT = waitSeconds(USUAL_WAIT_SECONDS);
  private static final Parameter POLL_WAIT = waitSeconds(2);

  private final Runs runs;

  QueryTools(Runs runs) {
    this.runs = runs;
  }

  private static Parameter waitSeconds(int usual) {
    return Parameter.number("wait_seconds", "How long to wait for it to end.", 0, usual, 50);
  }

  List<Tool> tools() {
    return List.of(
        new Tool(
            "run_query",
            """
            Run one SQL statement and return the first page of its rows. If the status is running \
            or awaiting_approval, follow it with get_query. If truncated is true, you have not \
            seen every row.""",
            true,
            List.of(SQL, VALUES, ROWS, RUN_WAIT),
            this::run),
        new Tool(
            "explain_query",
            """
            Check a statement without running it. Returns the files and bytes that it would scan, \
            and each engine's estimated time and cost.""",
            false,
            List.of(SQL, VALUES),
            this::explain),
        new Tool(
            "start_query",
            "Start a long SQL statement, and return a query_id for get_query and cancel_query.",
            true,
            List.of(SQL, VALUES),
            this::start),
        new Tool(
            "get_query",
            """
            Get a query's status (running, awaiting_approval, succeeded, failed or cancelled) and \
            a page of its rows. A statement whose approval has been granted starts now.""",
            false,
            List.of(ID, OFFSET, ROWS, POLL_WAIT),
            this::get),
        new Tool(
            "cancel_query",
            "Stop one of your queries. A write that has already committed stays.",
            false,
            List.of(ID),
            this::cancel));
  }

  private ObjectNode run(ToolCaller agent, Arguments arguments) {
    Run run = runs.start(agent, statement("", arguments), RUN_PATIENCE);
    runs.follow(run, agent, Duration.ofSeconds(arguments.number(RUN_WAIT)), false);
    return run.report(0, arguments.number(ROWS));
  }

  private ObjectNode explain(ToolCaller agent, Arguments arguments) {
    Run run = runs.start(agent, statement("EXPLAIN ROUTE ", arguments), RUN_PATIENCE);
    runs.follow(run, agent, Duration.ofSeconds(USUAL_WAIT_SECONDS), false);
    return run.report(0, USUAL_ROWS);
  }

  /** Waits a moment, in which most refusals and requests for approval come. */
  private ObjectNode start(ToolCaller agent, Arguments arguments) {
    Run run = runs.start(agent, statement("", arguments), START_PATIENCE);
    runs.follow(run, agent, Duration.ofMillis(500), false);
    return run.report(0, USUAL_ROWS);
  }

  private static Sql statement(String prefix, Arguments arguments) {
    return new Sql(prefix + arguments.text(SQL), arguments.scalars(VALUES));
  }

  private ObjectNode get(ToolCaller agent, Arguments arguments) {
    Run run = runs.find(agent, arguments.text(ID));
    runs.follow(run, agent, Duration.ofSeconds(arguments.number(POLL_WAIT)), true);
    return run.report(arguments.number(OFFSET), arguments.number(ROWS));
  }

  private ObjectNode cancel(ToolCaller agent, Arguments arguments) {
    Run run = runs.find(agent, arguments.text(ID));
    run.cancel();
    runs.follow(run, agent, Duration.ofSeconds(USUAL_WAIT_SECONDS), false);
    return run.report(0, 1).retain("query_id", "status", "command", "rows_affected");
  }
}
