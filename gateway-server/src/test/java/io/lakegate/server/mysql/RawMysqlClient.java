package io.lakegate.server.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.StringJoiner;

/** Speaks the protocol byte by byte, for what no driver sends. */
final class RawMysqlClient implements AutoCloseable {
  static final int DEPRECATE_EOF = 1 << 24;

  /** The 4.1 protocol and its passwords, plugins, and several statements in one text. */
  private static final int USUAL_FLAGS = 1 << 9 | 1 << 15 | 1 << 16 | 1 << 19;

  private static final int MAX_PAYLOAD = 0xFF_FFFF;

  private final Socket socket = new Socket();
  private final DataInputStream in;
  private final byte[] nonce = new byte[20];
  private int sequence;

  RawMysqlClient(int port) throws IOException {
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    socket.connect(new InetSocketAddress("127.0.0.1", port), 60_000);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    ByteBuf greeting = Unpooled.wrappedBuffer(read());
    greeting
        .skipBytes(greeting.bytesBefore((byte) 0) + 5)
        .readBytes(nonce, 0, 8)
        .skipBytes(19)
        .readBytes(nonce, 8, 12);
  }

  static ByteBuf command(int code) {
    return Unpooled.buffer().writeByte(code);
  }

  static ByteBuf command(int code, String text) {
    return command(code).writeBytes(text.getBytes(UTF_8));
  }

  /** Gives the server's answer, as {@link #reply} names it. */
  String logIn(String user, int flags) throws Exception {
    ByteBuf login = Unpooled.buffer().writeIntLE(USUAL_FLAGS | flags).writeZero(28);
    login.writeBytes((user + "\0").getBytes(UTF_8)).writeByte(20).writeBytes(scramble(nonce));
    write(login.writeBytes("mysql_native_password\0".getBytes(UTF_8)));
    return reply();
  }

  String changeUser(String user, String database) throws Exception {
    send(command(0x11, user + "\0\0" + database + "\0\56\0mysql_native_password\0"));
    byte[] request = read();
    write(
        Unpooled.wrappedBuffer(
            scramble(Arrays.copyOfRange(request, request.length - 21, request.length - 1))));
    return reply();
  }

  private static byte[] scramble(byte[] nonce) throws GeneralSecurityException {
    MessageDigest sha1 = MessageDigest.getInstance("SHA-1");
    byte[] hash = sha1.digest(TestGateway.PASSWORD.getBytes(UTF_8));
    byte[] stored = sha1.digest(hash);
    sha1.update(nonce);
    byte[] mask = sha1.digest(stored);
    for (int i = 0; i < hash.length; i++) {
      hash[i] ^= mask[i];
    }
    return hash;
  }

  RawMysqlClient send(ByteBuf command) throws IOException {
    sequence = 0;
    write(command);
    return this;
  }

  private void write(ByteBuf payload) throws IOException {
    int size;
    do {
      size = Math.min(MAX_PAYLOAD, payload.readableBytes());
      sendBytes(
          Unpooled.buffer(size + 4)
              .writeMediumLE(size)
              .writeByte(sequence++)
              .writeBytes(payload, size)
              .array());
    } while (size == MAX_PAYLOAD);
  }

  void sendBytes(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /** Reads one message, and checks the numbers of its packets. */
  byte[] read() throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    int size;
    do {
      int header = Integer.reverseBytes(in.readInt());
      assertThat(header >>> 24).as("sequence").isEqualTo(sequence++ & 0xFF);
      size = header & MAX_PAYLOAD;
      message.writeBytes(in.readNBytes(size));
    } while (size == MAX_PAYLOAD);
    return message.toByteArray();
  }

  /** Names the next message: OK, EOF or END (its newer style) with the status, ERR, or its text. */
  String reply() throws IOException {
    byte[] bytes = read();
    ByteBuf message = Unpooled.wrappedBuffer(bytes);
    int first = message.getUnsignedByte(0);
    if (first == 0xFF) {
      return "ERR" + message.getUnsignedShortLE(1);
    } else if ((first == 0 && bytes.length == 7) || first == 0xFE) {
      return (first == 0 ? "OK" : bytes.length == 5 ? "EOF" : "END")
          + "(%x)".formatted(message.getShortLE(3));
    }
    String text = new String(bytes, UTF_8);
    return text.startsWith("\3def")
        ? "column"
        : bytes.length == 1 ? "count" : text.replaceAll("\\p{Cntrl}", "");
  }

  String replies(int count) throws IOException {
    StringJoiner names = new StringJoiner(" ");
    for (int i = 0; i < count; i++) {
      names.add(reply());
    }
    return names.toString();
  }

  /** Stops sending, and reads until the server closes. */
  void finish() throws IOException {
    socket.shutdownOutput();
    in.transferTo(OutputStream.nullOutputStream());
  }

  boolean isClosedByServer() throws IOException {
    return in.read() < 0;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
