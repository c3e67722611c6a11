package io.lakegate.wire.postgres;

import static java.util.stream.Collectors.joining;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Writes the protocol by hand, and sums replies up as in {@code 1 2 D(7) C(SELECT 1) Z(I)}. */
final class RawClient implements AutoCloseable {
  private final Socket socket = new Socket();
  private final DataInputStream in;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private ByteBuffer body;
  SessionRegistry.Key key;
  String serverFirst;

  RawClient(InetSocketAddress server) throws IOException {
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(30_000);
    socket.connect(server);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /** Strings end in a zero, characters take one byte, and numbers take the size of their class. */
  static byte[] bytes(Object... fields) {
    ByteBuf out = Unpooled.buffer();
    for (Object field : fields) {
      if (field instanceof String text) {
        out.writeBytes(text.getBytes(StandardCharsets.UTF_8)).writeByte(0);
      } else if (field instanceof Character c) {
        out.writeByte(c);
      } else if (field instanceof Short number) {
        out.writeShort(number);
      } else if (field instanceof Integer number) {
        out.writeInt(number);
      } else {
        out.writeBytes((byte[]) field);
      }
    }
    return ByteBufUtil.getBytes(out);
  }

  static byte[] message(char type, Object... fields) {
    byte[] body = bytes(fields);
    return bytes(type, body.length + 4, body);
  }

  RawClient raw(Object... fields) {
    pending.writeBytes(bytes(fields));
    return this;
  }

  RawClient send(char type, Object... fields) {
    return raw(message(type, fields));
  }

  RawClient startup(int version, Object... namesAndValues) {
    byte[] parameters = bytes(namesAndValues);
    return raw(parameters.length + 9, version, parameters, "");
  }

  RawClient parse(String name, String sql) {
    return send('P', name, sql, (short) 0);
  }

  RawClient bind(String portal, String statement) {
    return send('B', portal, statement, (short) 0, (short) 0, (short) 0);
  }

  RawClient execute(String portal, int limit) {
    return send('E', portal, limit);
  }

  RawClient run(String sql) {
    return parse("", sql).bind("", "").execute("", 0);
  }

  String sync() throws IOException {
    return send('S').readAll();
  }

  String query(String sql) throws IOException {
    return send('Q', sql).readAll();
  }

  RawClient flush() throws IOException {
    pending.writeTo(socket.getOutputStream());
    pending.reset();
    return this;
  }

  int readByte() throws IOException {
    return flush().in.read();
  }

  /** Up to ReadyForQuery or the end of the connection. */
  String readAll() throws IOException {
    StringJoiner replies = new StringJoiner(" ");
    String reply;
    do {
      reply = read();
      replies.add(reply);
    } while (!reply.startsWith("Z") && !reply.equals("EOF"));
    return replies.toString();
  }

  String read() throws IOException {
    int type = readByte();
    if (type < 0) {
      return "EOF";
    }
    body = ByteBuffer.wrap(in.readNBytes(in.readInt() - 4));
    if (type == 'K') {
      key = new SessionRegistry.Key(body.getInt(), body.getInt());
    }
    String detail =
        switch (type) {
          case 'Z', 'C', 'S' -> text(0);
          case 'D' -> text(6);
          case 'E', 'N' ->
              text(0).replaceAll("(?s)S(\\w+) V\\1 C(\\w+) .*", "$1 $2").replace("ERROR ", "");
          case 't' ->
              IntStream.range(0, body.getShort(0))
                  .mapToObj(i -> "" + body.getInt(2 + 4 * i))
                  .collect(joining(" "));
          case 'v' -> (body.getInt(0) + " " + text(8)).strip();
          default -> null;
        };
    return (char) type + (detail == null ? "" : "(" + detail + ")");
  }

  private String text(int from) {
    return new String(body.array(), from, body.limit() - from, StandardCharsets.UTF_8)
        .replace('\0', ' ')
        .strip();
  }

  /** Answers the server's offer of SCRAM, and returns the replies to the proof. */
  String authenticate(String password) throws IOException {
    byte[] first = "n,,n=,r=abc".getBytes(StandardCharsets.UTF_8);
    send('p', "SCRAM-SHA-256", first.length, first).read();
    serverFirst = text(4);
    String[] parts = serverFirst.split(",");
    String unproven = "c=biws," + parts[0];
    try {
      byte[] salt = Base64.getDecoder().decode(parts[1].substring(2));
      PBEKeySpec spec =
          new PBEKeySpec(
              password.toCharArray(), salt, Integer.parseInt(parts[2].substring(2)), 256);
      byte[] proof =
          hmac(
              SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                  .generateSecret(spec)
                  .getEncoded(),
              "Client Key");
      byte[] signature =
          hmac(
              MessageDigest.getInstance("SHA-256").digest(proof),
              "n=,r=abc," + serverFirst + "," + unproven);
      for (int i = 0; i < proof.length; i++) {
        proof[i] ^= signature[i];
      }
      return send(
              'p',
              (unproven + ",p=" + Base64.getEncoder().encodeToString(proof))
                  .getBytes(StandardCharsets.UTF_8))
          .readAll();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
