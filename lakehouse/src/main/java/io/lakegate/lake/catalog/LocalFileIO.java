package io.lakegate.lake.catalog;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Files on this machine's disk. A file is durable once its stream is closed. */
final class LocalFileIO implements SupportsPrefixOperations {
  @Override
  public InputFile newInputFile(String location) {
    return new Input(
        location, org.apache.iceberg.Files.localInput(LocalFiles.path(location).toFile()));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(location);
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(LocalFiles.path(location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Lists the regular files under a folder, with their modification times. Links below it are not
   * followed. Each location starts with the prefix as it was spelt.
   */
  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    Path root = LocalFiles.path(prefix);
    List<FileInfo> files = new ArrayList<>();
    list(root, prefix.endsWith("/") ? prefix : prefix + "/", files);
    return files;
  }

  private static void list(Path folder, String location, List<FileInfo> files) {
    for (Path entry : unlessGone(() -> entries(folder)).orElse(List.of())) {
      unlessGone(
              () ->
                  Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS))
          .ifPresent(
              found -> {
                if (found.isDirectory()) {
                  list(entry, location + entry.getFileName() + "/", files);
                } else if (found.isRegularFile()) {
                  files.add(
                      new FileInfo(
                          location + entry.getFileName(),
                          found.size(),
                          found.lastModifiedTime().toMillis()));
                }
              });
    }
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }

  private interface Lookup<T> {
    T get() throws IOException;
  }

  /** Writers delete files while a listing runs. */
  private static <T> Optional<T> unlessGone(Lookup<T> lookup) {
    try {
      return Optional.of(lookup.get());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void deletePrefix(String prefix) {
    listPrefix(prefix).forEach(file -> deleteFile(file.location()));
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** Keeps the location as it was spelt, since Iceberg records it and compares it as text. */
  private record Input(String location, InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return file.newStream();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }

  private record Output(String location) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return open(StandardOpenOption.CREATE_NEW);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return open(StandardOpenOption.CREATE);
    }

    private PositionOutputStream open(StandardOpenOption mode) {
      Path path = LocalFiles.path(location);
      try {
        LocalFiles.createFolders(LocalFiles.parent(path));
        return new DurableStream(
            path,
            Files.newOutputStream(
                path, mode, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING));
      } catch (FileAlreadyExistsException e) {
        throw new AlreadyExistsException(e, "File already exists: %s", location);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public InputFile toInputFile() {
      return new LocalFileIO().newInputFile(location);
    }
  }

  private static final class DurableStream extends PositionOutputStream {
    private final Path path;
    private final OutputStream out;
    private long position;
    private boolean closed;

    DurableStream(Path path, OutputStream out) {
      this.path = path;
      this.out = new BufferedOutputStream(out, 1 << 16);
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int b) throws IOException {
      out.write(b);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void flush() throws IOException {
      out.flush();
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        out.close();
        LocalFiles.sync(path);
        LocalFiles.sync(LocalFiles.parent(path));
      }
    }
  }
}
