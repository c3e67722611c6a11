package io.lakegate.wire.flight;

import io.grpc.Context;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import io.lakegate.api.access.Lease;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.transport.Backlog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.apache.arrow.util.AutoCloseables;
import org.jspecify.annotations.Nullable;

/**
 * Counts what one call receives against its user's share of the heap. gRPC hands a message over
 * only when it is whole, but tells a tracer of its bytes as they arrive.
 */
final class Upload extends ServerStreamTracer {
  static final Context.Key<Upload> CURRENT = Context.key("upload");

  static final Factory FACTORY =
      new Factory() {
        @Override
        public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
          return new Upload();
        }
      };

  /** A message is copied as it is unwrapped, and the call keeps the copies. */
  private static final int COPIES = 3;

  /** Flight asks for so many messages ahead of the one that is being handled. */
  private static final int READ_AHEAD = 6;

  /** The bytes that had come before each of the latest messages. */
  private final Deque<Long> starts = new ArrayDeque<>();

  private boolean keepsNothing;
  private @Nullable FlightSession session;
  private Consumer<GatewayException> refuse = reason -> {};
  private Lease lease = Lease.NONE;
  private long bytes;
  private boolean ended;
  private volatile boolean refused;

  @Override
  public Context filterContext(Context context) {
    return context.withValue(CURRENT, this);
  }

  /** No message is read before this. The action must end the call, and not block. */
  synchronized void chargeTo(FlightSession user, Consumer<GatewayException> onRefusal) {
    session = user;
    refuse = onRefusal;
  }

  /** Says that the call lets go of each message before it asks for another. */
  synchronized void keepNothing() {
    keepsNothing = true;
  }

  @Override
  public synchronized void inboundMessage(int number) {
    starts.add(bytes);
    if (starts.size() > READ_AHEAD) {
      starts.remove();
    }
  }

  @Override
  public void inboundWireSize(long more) {
    try {
      count(more);
    } catch (GatewayException noRoom) {
      refused = true;
      refuse.accept(noRoom);
    }
  }

  private synchronized void count(long more) {
    bytes += more;
    if (bytes > Backlog.SMALL_BYTES && session != null && !ended && !refused) {
      lease.close();
      lease = session.receive(keepsNothing ? bytes - starts.element() : COPIES * bytes);
    }
  }

  @Override
  public synchronized void streamClosed(Status status) {
    ended = true;
    lease.close();
  }

  /** To the handler, a refused call is a cancelled one, so it never acts on a part of the input. */
  <Q> ServerCall.Listener<Q> guard(ServerCall.Listener<Q> handler) {
    return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(handler) {
      @Override
      public void onMessage(Q message) {
        if (!refused) {
          super.onMessage(message);
        } else if (message instanceof AutoCloseable buffers) {
          AutoCloseables.closeNoChecked(buffers);
        }
      }

      @Override
      public void onHalfClose() {
        if (!refused) {
          super.onHalfClose();
        }
      }

      @Override
      public void onComplete() {
        if (refused) {
          super.onCancel();
        } else {
          super.onComplete();
        }
      }
    };
  }
}
