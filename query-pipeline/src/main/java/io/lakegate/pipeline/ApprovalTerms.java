package io.lakegate.pipeline;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.table.Quoting;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that an approval is bound to. The tables and the settings belong here because the same text
 * means something else under another search path, time zone or {@code current_setting}.
 */
record ApprovalTerms(
    Caller caller,
    QueryPipeline.Request request,
    List<String> tables,
    Map<String, String> settings) {
  /** An approver must be shown all of it, so it is refused rather than shortened. */
  private static final int MAX_LENGTH = 1_000_000;

  /** The parameters as SQL constants. */
  List<String> parameters() {
    List<String> constants = request.parameters().stream().map(ApprovalTerms::constant).toList();
    if (request.statement().sql().length() + constants.stream().mapToLong(String::length).sum()
        > MAX_LENGTH) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED,
              "this statement needs approval, and with its parameters is over 1,000,000 characters long")
          .withHint("Split it into smaller statements.");
    }
    return constants;
  }

  String digest() {
    MessageDigest digest = DigestUtils.getSha256Digest();
    add(digest, List.of(caller.user(), caller.endpoint(), request.statement().sql().strip()));
    add(digest, request.parameterTypes().stream().map(String::valueOf).toList());
    add(digest, parameters());
    add(digest, tables);
    new TreeMap<>(settings).forEach((name, value) -> add(digest, List.of(name, value)));
    return HexFormat.of().formatHex(digest.digest());
  }

  /** Lengths come first, so that no two lists give the same bytes. */
  private static void add(MessageDigest digest, List<String> texts) {
    digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(texts.size()).array());
    for (String text : texts) {
      ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + Character.BYTES * text.length());
      bytes.putInt(text.length()).asCharBuffer().put(text);
      digest.update(bytes.array());
    }
  }

  private static String constant(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof Number || value instanceof Boolean) {
      return value.toString();
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return "'\\x" + HexFormat.of().formatHex(bytes) + "'";
    } else if (value instanceof List<?> items) {
      return items.stream().map(ApprovalTerms::constant).collect(joining(", ", "ARRAY[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> constant(entry.getKey()) + ": " + constant(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    return Quoting.literal(value.toString());
  }
}
