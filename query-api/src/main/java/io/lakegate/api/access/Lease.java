package io.lakegate.api.access;

/** A hold on part of something that all users share. Closing it again does nothing. */
public interface Lease extends AutoCloseable {
  Lease NONE = () -> {};

  @Override
  void close();
}
