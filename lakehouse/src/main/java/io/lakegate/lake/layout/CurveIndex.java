package io.lakegate.lake.layout;

import java.io.Serializable;

/** Numbers the cells of a grid along a curve. Safe for any number of threads. */
public final class CurveIndex implements Serializable {
  private static final int BITS = 10;

  /** The cells along each column. */
  public static final int CELLS = 1 << BITS;

  private final int dimensions;

  /** Each cell number with its bits moved {@link #dimensions} apart. */
  private final long[] spread = new long[CELLS];

  /**
   * Hilbert's curve as a state machine, after Hamilton's "Compact Hilbert Indices". A state is the
   * orientation of the present cube. The index is a state and one of its corners; the entry is the
   * next state and that corner's place on the curve. Empty for Z-order.
   */
  private final int[] steps;

  public CurveIndex(Curve curve) {
    dimensions = curve.columns().size();
    for (int cell = 0; cell < CELLS; cell++) {
      for (int bit = 0; bit < BITS; bit++) {
        spread[cell] |= (long) (cell >> bit & 1) << (bit * dimensions);
      }
    }
    steps = new int[curve.kind() == Curve.Kind.HILBERT ? dimensions << (2 * dimensions) : 0];
    for (int i = 0; i < steps.length; i++) {
      steps[i] = step(i >> (2 * dimensions), i >> dimensions & mask(), i & mask());
    }
  }

  /** The place on the curve of the point with these cells, one for each column. */
  public long of(int[] cells) {
    long interleaved = 0;
    for (int cell : cells) {
      interleaved = interleaved << 1 | spread[cell];
    }
    if (steps.length == 0) {
      return interleaved;
    }
    int mask = mask();
    long index = 0;
    int state = 0;
    for (int shift = (BITS - 1) * dimensions; shift >= 0; shift -= dimensions) {
      int step = steps[state | ((int) (interleaved >> shift) & mask)];
      index = index << dimensions | (step & mask);
      state = step & ~mask;
    }
    return index;
  }

  private int step(int axis, int entry, int corner) {
    int place = 0;
    for (int gray = rotateLeft(corner ^ entry, dimensions - axis - 1); gray > 0; gray >>= 1) {
      place ^= gray;
    }
    int even = place == 0 ? 0 : (place - 1) & ~1;
    int turn = place == 0 ? 0 : Integer.numberOfTrailingZeros(~((place - 1) | 1));
    int nextEntry = entry ^ rotateLeft(even ^ (even >> 1), axis + 1);
    int nextAxis = (axis + turn + 1) % dimensions;
    return (nextAxis << dimensions | nextEntry) << dimensions | place;
  }

  private int rotateLeft(int bits, int by) {
    return (bits << by | bits >> (dimensions - by)) & mask();
  }

  private int mask() {
    return (1 << dimensions) - 1;
  }
}
