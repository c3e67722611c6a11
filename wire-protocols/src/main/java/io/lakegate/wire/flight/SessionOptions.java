package io.lakegate.wire.flight;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Quoting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.flight.GetSessionOptionsResult;
import org.apache.arrow.flight.NoOpSessionOptionValueVisitor;
import org.apache.arrow.flight.SessionOptionValue;
import org.apache.arrow.flight.SessionOptionValueFactory;
import org.apache.arrow.flight.SetSessionOptionsResult;
import org.apache.arrow.flight.SetSessionOptionsResult.ErrorValue;
import org.jspecify.annotations.Nullable;

/** A session's settings as Flight's session options, with {@code catalog} and {@code schema}. */
final class SessionOptions {
  private final CatalogReader catalogs;

  SessionOptions(SessionCall work) {
    this.catalogs = new CatalogReader(work);
  }

  GetSessionOptionsResult get() {
    Map<String, SessionOptionValue> options = new HashMap<>();
    for (List<@Nullable String> row :
        catalogs.rows(
            "SELECT name, setting FROM pg_catalog.pg_settings"
                + " UNION ALL SELECT 'catalog', current_database()"
                + " UNION ALL SELECT 'schema', current_schema()")) {
      if (row.get(1) != null) {
        options.put(row.get(0), SessionOptionValueFactory.makeSessionOptionValue(row.get(1)));
      }
    }
    return new GetSessionOptionsResult(options);
  }

  SetSessionOptionsResult set(Map<String, SessionOptionValue> options) {
    Map<String, SetSessionOptionsResult.Error> errors = new HashMap<>();
    options.forEach(
        (name, value) ->
            set(name, value.acceptVisitor(new Text()))
                .ifPresent(error -> errors.put(name, new SetSessionOptionsResult.Error(error))));
    return new SetSessionOptionsResult(errors);
  }

  private Optional<ErrorValue> set(String name, @Nullable String value) {
    if (name.equals("catalog")) {
      boolean same = value == null || value.isEmpty() || value.equals(catalogs.catalog());
      return same ? Optional.empty() : Optional.of(ErrorValue.INVALID_VALUE);
    }
    if (name.equals("schema")) {
      return set("search_path", value == null ? null : Quoting.identifier(value));
    }
    try {
      catalogs.rows("SELECT set_config($1, $2, false)", name, value);
      return Optional.empty();
    } catch (GatewayException e) {
      return Optional.of(
          switch (e.code()) {
            case UNDEFINED_OBJECT -> ErrorValue.INVALID_NAME;
            case INVALID_PARAMETER_VALUE -> ErrorValue.INVALID_VALUE;
            default -> ErrorValue.ERROR;
          });
    }
  }

  /** Gives null for no value, which resets a setting. */
  private static final class Text extends NoOpSessionOptionValueVisitor<String> {
    @Override
    public String visit(String value) {
      return value;
    }

    @Override
    public String visit(boolean value) {
      return value ? "on" : "off";
    }

    @Override
    public String visit(long value) {
      return Long.toString(value);
    }

    @Override
    public String visit(double value) {
      return Double.toString(value);
    }

    @Override
    public String visit(String[] value) {
      return String.join(", ", value);
    }
  }
}
