package io.lakegate.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The folder in which a gateway keeps everything, locked against a second one. */
public final class DataDirectory implements AutoCloseable {
  public static final String LOCK_FILE = "lakegate.lock";

  /** Closing any channel of a file drops this process's lock on it, so none is opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final FileChannel lock;

  private DataDirectory(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /** Creates the folder if need be. The operating system frees the lock when the process dies. */
  public static DataDirectory lock(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Path root = folder.toRealPath();
      if (!HELD.add(root)) {
        throw inUse(root, String.valueOf(ProcessHandle.current().pid()));
      }
      try {
        return new DataDirectory(root, acquire(root));
      } catch (IOException | RuntimeException e) {
        HELD.remove(root);
        throw e;
      }
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
  }

  private static FileChannel acquire(Path root) throws IOException {
    Path file = root.resolve(LOCK_FILE);
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (channel.tryLock() == null) {
        throw inUse(root, Files.readString(file).strip());
      }
      channel
          .truncate(0)
          .write(StandardCharsets.UTF_8.encode(ProcessHandle.current().pid() + "\n"));
      return channel;
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  public Path root() {
    return root;
  }

  /** A file that only its owner can read, created empty if it is missing. */
  public Path privateFile(String name) {
    Path file = root.resolve(name);
    try {
      if (Files.notExists(file)
          && root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      return file;
    } catch (IOException e) {
      throw unwritable(root, e);
    }
  }

  @Override
  public void close() {
    if (!lock.isOpen()) {
      return;
    }
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(root);
    }
  }

  private static StartupException inUse(Path root, String process) {
    return new StartupException(
        "another Lakegate%s is using the data directory %s; stop it, or choose another directory"
            .formatted(process.isEmpty() ? "" : " (process " + process + ")", root));
  }

  public static StartupException unwritable(Path folder, IOException failure) {
    String reason = failure.getMessage();
    if (failure instanceof AccessDeniedException denied) {
      reason = "permission denied for " + denied.getFile();
    } else if (failure instanceof FileAlreadyExistsException taken) {
      reason = taken.getFile() + " is a file, not a folder";
    } else if (failure instanceof FileSystemException other) {
      reason = Objects.requireNonNullElse(other.getReason(), "cannot create " + other.getFile());
    }
    return new StartupException(
        "cannot write to the data directory " + folder + ": " + reason, failure);
  }
}
