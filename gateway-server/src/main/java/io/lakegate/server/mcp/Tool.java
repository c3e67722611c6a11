package io.lakegate.server.mcp;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One tool, whatever the version of the protocol.
 *
 * @param mayWrite whether it can change the lake, where the guards allow that
 * @param action gives the reply, which is an error if it has the field {@code error}
 */
record Tool(
    String name,
    String description,
    boolean mayWrite,
    List<Parameter> parameters,
    BiFunction<ToolCaller, Arguments, ObjectNode> action) {
  private static final Logger LOG = LoggerFactory.getLogger(Tool.class);

  record Reply(ObjectNode content) {
    boolean isError() {
      return content.has("error");
    }

    /** For clients that show a model only text. */
    String text() {
      return content.toString();
    }
  }

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  Map<String, Object> inputSchema() {
    Map<String, Object> properties = new LinkedHashMap<>();
    parameters.forEach(parameter -> properties.put(parameter.name(), parameter.schema()));
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("type", "object");
    schema.put("properties", properties);
    schema.put(
        "required", parameters.stream().filter(Parameter::required).map(Parameter::name).toList());
    schema.put("additionalProperties", false);
    return schema;
  }

  /** A failure is a reply too, so that the model gets to read it. */
  Reply call(ToolCaller agent, @Nullable Map<String, Object> arguments) {
    try {
      return new Reply(
          action.apply(agent, new Arguments(parameters, arguments == null ? Map.of() : arguments)));
    } catch (RuntimeException e) {
      return new Reply(object().set("error", ErrorAdvice.describe(known(e), "")));
    }
  }

  static GatewayException known(Throwable failure) {
    if (failure instanceof GatewayException known) {
      return known;
    }
    LOG.error("An MCP tool failed", failure);
    return new GatewayException(ErrorCode.INTERNAL_ERROR, "internal error; see the server's log");
  }
}
