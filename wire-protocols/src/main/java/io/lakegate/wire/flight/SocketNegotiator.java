package io.lakegate.wire.flight;

import io.grpc.netty.GrpcHttp2ConnectionHandler;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.InternalProtocolNegotiator;
import io.grpc.netty.InternalProtocolNegotiators;
import io.lakegate.api.access.Limits;
import io.lakegate.api.access.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.AsciiString;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Meets each new socket before gRPC does. It counts sockets, times the login, and tells TLS from
 * plain HTTP/2 by the first byte, which gRPC's public interface has no way to do.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a socket that fails is closed in any case
final class SocketNegotiator implements InternalProtocolNegotiator.ProtocolNegotiator {
  /** Room for logins while every session is taken. */
  private static final int SPARE_SOCKETS = 1_000;

  private static final byte TLS_HANDSHAKE = 0x16;

  private final Map<SocketAddress, Link> links = new ConcurrentHashMap<>();
  private final InternalProtocolNegotiator.ProtocolNegotiator plain =
      InternalProtocolNegotiators.serverPlaintext();
  private final InternalProtocolNegotiator.@Nullable ProtocolNegotiator secure;
  private final boolean tlsRequired;
  private final Limits limits;

  /** One open or former socket. */
  static final class Link {
    private final Channel channel;
    private final String id = UUID.randomUUID().toString();
    private volatile boolean loggedIn;

    private Link(Channel channel) {
      this.channel = channel;
    }

    String id() {
      return id;
    }

    boolean isOpen() {
      return channel.isOpen();
    }

    void markLoggedIn() {
      loggedIn = true;
    }
  }

  SocketNegotiator(@Nullable Tls tls, Limits limits) {
    this.secure = tls == null ? null : InternalProtocolNegotiators.serverTls(context(tls));
    this.tlsRequired = tls != null && tls.required();
    this.limits = limits;
  }

  private static SslContext context(Tls tls) {
    try {
      return GrpcSslContexts.configure(
              SslContextBuilder.forServer(tls.keyManager()), SslProvider.JDK)
          .build();
    } catch (SSLException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each call is refused, not the socket, which gRPC clients would try a thousand times over. */
  boolean requiresTls() {
    return tlsRequired;
  }

  /** Null if the socket has closed. */
  @Nullable Link link(SocketAddress client) {
    return links.get(client);
  }

  @Override
  public AsciiString scheme() {
    return plain.scheme();
  }

  @Override
  public ChannelHandler newHandler(GrpcHttp2ConnectionHandler grpc) {
    return new FirstByte(grpc);
  }

  @Override
  public void close() {}

  private void admit(Channel channel) {
    SocketAddress client = channel.remoteAddress();
    if (client == null || links.size() - SPARE_SOCKETS >= limits.connections()) {
      channel.close();
      return;
    }
    Link link = new Link(channel);
    links.put(client, link);
    Future<?> alarm =
        channel
            .eventLoop()
            .schedule(
                () -> {
                  if (!link.loggedIn) {
                    // From the head of the pipeline, so that gRPC cannot wait for open calls.
                    channel.pipeline().firstContext().close();
                  }
                },
                limits.loginTimeout().toMillis(),
                TimeUnit.MILLISECONDS);
    channel
        .closeFuture()
        .addListener(
            closed -> {
              alarm.cancel(false);
              links.remove(client, link);
            });
  }

  private final class FirstByte extends ByteToMessageDecoder {
    private final GrpcHttp2ConnectionHandler grpc;
    private final List<Object> heldEvents = new ArrayList<>();

    FirstByte(GrpcHttp2ConnectionHandler grpc) {
      this.grpc = grpc;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      admit(context.channel());
    }

    /** gRPC starts its negotiation with an event, which must reach the handler yet to be chosen. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      heldEvents.add(event);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
      boolean encrypted = in.getByte(in.readerIndex()) == TLS_HANDSHAKE;
      ChannelHandler chosen = (encrypted && secure != null ? secure : plain).newHandler(grpc);
      context.pipeline().addAfter(context.name(), null, chosen);
      heldEvents.forEach(context::fireUserEventTriggered);
      context.pipeline().remove(this);
    }
  }
}
