package io.lakegate.wire.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who a client says it is, at first or in {@code COM_CHANGE_USER}.
 *
 * @param endpoint what follows the last {@code #} of the login name
 * @param database empty for none
 * @param answer to the server's nonce, by the method of {@code plugin}
 */
record LoginRequest(
    Capabilities capabilities,
    String user,
    @Nullable String endpoint,
    String database,
    String plugin,
    ByteBuffer answer,
    Map<String, String> settings) {

  private static final int UNUSED_BYTES = 4 + 1 + 23;

  /**
   *
   *
   * <pre>
   * int4 flags | int4 packet size | collation | 23 zeros | user | answer | [database] | [plugin]
   * | [attributes]
   * </pre>
   */
  static LoginRequest ofHandshake(Packet in, Capabilities offered) {
    Capabilities agreed = new Capabilities(in.int4() & offered.flags());
    if (!agreed.has(Capabilities.PROTOCOL_41) || !agreed.has(Capabilities.SECURE_CONNECTION)) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "Clients from before MySQL 4.1 are not supported");
    }
    in.slice(UNUSED_BYTES);
    String name = in.terminated();
    ByteBuffer answer =
        agreed.has(Capabilities.PLUGIN_AUTH_LENENC_DATA) ? in.sized() : in.slice(in.int1());
    String database = agreed.has(Capabilities.CONNECT_WITH_DB) ? in.terminated() : "";
    return finish(in, agreed, name, answer, database);
  }

  /** Its answer is to a nonce that has been used, so it is dropped and asked for again. */
  static LoginRequest ofChangeUser(Packet in, Capabilities agreed) {
    String name = in.terminated();
    in.slice(in.int1());
    String database = in.terminated();
    if (in.hasMore()) {
      in.int2();
    }
    return finish(in, agreed, name, ByteBuffer.allocate(0), database);
  }

  private static LoginRequest finish(
      Packet in, Capabilities agreed, String name, ByteBuffer answer, String database) {
    String plugin = agreed.has(Capabilities.PLUGIN_AUTH) ? in.terminated() : Login.NATIVE;
    Map<String, String> settings =
        agreed.has(Capabilities.CONNECT_ATTRS) && in.hasMore()
            ? settings(new Packet(0, in.sized()))
            : Map.of();
    int mark = name.lastIndexOf('#');
    String endpoint = mark < 0 || name.endsWith("#") ? null : name.substring(mark + 1);
    return new LoginRequest(
        agreed,
        mark < 0 ? name : name.substring(0, mark),
        endpoint,
        database,
        plugin,
        answer,
        settings);
  }

  /** The connection attributes that name the application, or a setting of the gateway. */
  private static Map<String, String> settings(Packet attributes) {
    Map<String, String> settings = new HashMap<>();
    while (attributes.hasMore()) {
      String key = UTF_8.decode(attributes.sized()).toString();
      String value = UTF_8.decode(attributes.sized()).toString();
      if (key.startsWith("lakegate.")) {
        settings.put(key, value);
      } else if (key.equals("program_name")) {
        settings.put("application_name", value);
      } else if (key.equals("_client_name")) {
        settings.putIfAbsent("application_name", value);
      }
    }
    return settings;
  }
}
