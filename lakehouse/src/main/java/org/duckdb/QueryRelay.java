package org.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.duckdb.DuckDBBindings.duckdb_data_chunk_get_vector;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A table function whose rows are those of a series of queries, which need not be known, or be able
 * to run, until their turn. Where the outer query keeps the order of rows, it is that of the
 * series. Each {@link ByteBuffer} here is a handle of the C API.
 */
public final class QueryRelay extends DuckDBTableFunctionWrapper {
  /** What one call of the function stands for. A query may scan it any number of times. */
  public interface Source {
    /** The SQL type of each column, by name and in order. */
    Map<String, String> columns();

    /** An estimate, for ordering joins. */
    long rows();

    int threads();

    DuckDBConnection connect() throws SQLException;

    Scan scan();
  }

  /** One pass over the series, which several threads share. */
  public interface Scan extends AutoCloseable {
    /** Waits for the next query; null after the last. */
    @Nullable Part next();

    @Override
    void close();
  }

  /** One query of a series. */
  public interface Part {
    /** Has the source's columns, and can stand after {@code FROM}. */
    String relation();

    void finished();

    void failed(String message);
  }

  private record Column(String value, VectorLayout layout) {}

  private record Bound(Source source, List<Column> columns) {}

  private record Pass(Source source, Scan scan, List<Column> projected)
      implements DuckDBTableFunctionState {
    @Override
    public void close() {
      scan.close();
    }
  }

  private final LongFunction<Source> sources;

  @SuppressWarnings("NullAway") // Every method that would use the missing function is overridden.
  private QueryRelay(LongFunction<Source> sources) {
    super(null);
    this.sources = sources;
  }

  /** Defines {@code name(id)}, which gives the rows of the source with that id. */
  public static void register(
      DuckDBConnection connection, String name, LongFunction<Source> sources) throws SQLException {
    ByteBuffer function = DuckDBBindings.duckdb_create_table_function();
    try (DuckDBLogicalType id = DuckDBLogicalType.of(DuckDBColumnType.BIGINT)) {
      DuckDBBindings.duckdb_table_function_set_name(function, name.getBytes(UTF_8));
      DuckDBBindings.duckdb_table_function_add_parameter(function, id.logicalTypeRef());
      DuckDBBindings.duckdb_table_function_supports_projection_pushdown(function, true);
      DuckDBBindings.duckdb_table_function_set_extra_info(function, new QueryRelay(sources));
      DuckDBBindings.duckdb_table_function_set_bind(function);
      DuckDBBindings.duckdb_table_function_set_init(function);
      DuckDBBindings.duckdb_table_function_set_local_init(function);
      DuckDBBindings.duckdb_table_function_set_function(function);
      if (DuckDBBindings.duckdb_register_table_function(connection.connRef, function) != 0) {
        throw new SQLException("DuckDB refused the function " + name);
      }
    } finally {
      DuckDBBindings.duckdb_destroy_table_function(function);
    }
  }

  private static byte[] text(Throwable failure) {
    return failure.toString().getBytes(UTF_8);
  }

  @Override
  public void executeBind(ByteBuffer info) {
    ByteBuffer id = DuckDBBindings.duckdb_bind_get_parameter(info, 0);
    try {
      Source source = sources.apply(DuckDBBindings.duckdb_get_int64(id));
      DuckDBBindings.duckdb_bind_set_cardinality(info, source.rows(), false);
      DuckDBBindings.duckdb_bind_set_bind_data(info, new Bound(source, declare(info, source)));
    } catch (SQLException | RuntimeException | Error e) {
      DuckDBBindings.duckdb_bind_set_error(info, text(e));
    } finally {
      DuckDBBindings.duckdb_destroy_value(id);
    }
  }

  /** The bindings cannot spell every type, so they are taken from a row of nulls. */
  private static List<Column> declare(ByteBuffer info, Source source) throws SQLException {
    String nulls =
        source.columns().values().stream()
            .map(type -> "CAST(NULL AS " + type + ")")
            .collect(joining(", ", "SELECT ", ""));
    List<Column> columns = new ArrayList<>();
    try (DuckDBConnection connection = source.connect();
        ChunkStream sample = new ChunkStream(connection, nulls)) {
      ByteBuffer chunk = requireNonNull(sample.next());
      try {
        for (Map.Entry<String, String> column : source.columns().entrySet()) {
          ByteBuffer vector = duckdb_data_chunk_get_vector(chunk, columns.size());
          ByteBuffer type = DuckDBBindings.duckdb_vector_get_column_type(vector);
          DuckDBBindings.duckdb_bind_add_result_column(info, column.getKey().getBytes(UTF_8), type);
          DuckDBBindings.duckdb_destroy_logical_type(type);
          // Vectors are copied as bytes, so a part's types must be exactly these.
          String value = "CAST(" + column.getKey() + " AS " + column.getValue() + ")";
          columns.add(new Column(value, VectorLayout.of(vector)));
        }
      } finally {
        DuckDBBindings.duckdb_destroy_data_chunk(chunk);
      }
    }
    return columns;
  }

  @Override
  public void executeGlobalInit(ByteBuffer ref) {
    try {
      DuckDBTableFunctionInitInfo info = new DuckDBTableFunctionInitInfo(ref);
      Bound bound = info.getBindData();
      List<Column> projected = new ArrayList<>();
      for (long i = 0; i < info.getColumnCount(); i++) {
        projected.add(bound.columns().get(Math.toIntExact(info.getColumnIndex(i))));
      }
      info.setMaxThreads(bound.source().threads());
      DuckDBBindings.duckdb_init_set_init_data(
          ref, new Pass(bound.source(), bound.source().scan(), projected));
    } catch (RuntimeException | Error e) {
      DuckDBBindings.duckdb_init_set_error(ref, text(e));
    }
  }

  @Override
  public void executeLocalInit(ByteBuffer info) {
    DuckDBBindings.duckdb_init_set_init_data(info, new Reader());
  }

  @Override
  public void executeFunction(ByteBuffer info, ByteBuffer output) {
    try {
      ((Reader) DuckDBBindings.duckdb_function_get_local_init_data(info))
          .fill((Pass) DuckDBBindings.duckdb_function_get_init_data(info), output);
    } catch (SQLException | RuntimeException | Error e) {
      DuckDBBindings.duckdb_function_set_error(info, text(e));
    }
  }

  /** One thread's share of a pass. */
  private static final class Reader implements DuckDBTableFunctionState {
    /**
     * The output points into the newest for its long strings. DuckDB's own scans leave those valid
     * throughout the next call, so the one before is kept too.
     */
    private final Deque<ByteBuffer> chunks = new ArrayDeque<>();

    private @Nullable DuckDBConnection connection;
    private @Nullable Part part;
    private @Nullable ChunkStream rows;

    void fill(Pass pass, ByteBuffer output) throws SQLException {
      ByteBuffer chunk = next(pass);
      long count = 0;
      if (chunk != null) {
        chunks.add(chunk);
        if (chunks.size() > 2) {
          DuckDBBindings.duckdb_destroy_data_chunk(chunks.remove());
        }
        count = DuckDBBindings.duckdb_data_chunk_get_size(chunk);
        for (int i = 0; i < pass.projected().size(); i++) {
          VectorLayout layout = pass.projected().get(i).layout();
          layout.copy(
              duckdb_data_chunk_get_vector(chunk, i),
              duckdb_data_chunk_get_vector(output, i),
              count);
        }
      }
      DuckDBBindings.duckdb_data_chunk_set_size(output, count);
    }

    private @Nullable ByteBuffer next(Pass pass) throws SQLException {
      while (true) {
        Part current = part == null ? pass.scan().next() : part;
        if (current == null) {
          return null;
        }
        part = current;
        try {
          if (rows == null) {
            rows = start(pass, current);
          }
          ByteBuffer chunk = rows.next();
          if (chunk != null) {
            return chunk;
          }
          rows.close();
        } catch (SQLException e) {
          current.failed(String.valueOf(e.getMessage()));
          throw e;
        }
        rows = null;
        part = null;
        current.finished();
      }
    }

    private ChunkStream start(Pass pass, Part next) throws SQLException {
      if (connection == null) {
        connection = pass.source().connect();
      }
      String values = pass.projected().stream().map(Column::value).collect(joining(", "));
      return new ChunkStream(connection, "SELECT " + values + " FROM " + next.relation());
    }

    @Override
    public void close() throws SQLException {
      chunks.forEach(DuckDBBindings::duckdb_destroy_data_chunk);
      chunks.clear();
      if (connection != null) {
        connection.close();
      }
    }
  }
}
