package io.lakegate.lake.catalog;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Keeps new files in the heap, in front of a table's storage, until they are {@link #store}d. */
public final class MemoryFiles implements FileIO {
  private final FileIO storage;
  private final Map<String, InMemoryOutputFile> files = new ConcurrentHashMap<>();

  public MemoryFiles(FileIO storage) {
    this.storage = storage;
  }

  public Set<String> locations() {
    return Set.copyOf(files.keySet());
  }

  public void store() {
    Parallel.forEach(
        List.copyOf(files.values()),
        () -> {},
        file -> {
          try (OutputStream out = storage.newOutputFile(file.location()).createOrOverwrite()) {
            out.write(file.toByteArray());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  @Override
  public InputFile newInputFile(String location) {
    InMemoryOutputFile file = files.get(location);
    return file == null ? storage.newInputFile(location) : file.toInputFile();
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    InMemoryOutputFile file = files.get(location);
    return file == null ? storage.newInputFile(location, length) : file.toInputFile();
  }

  @Override
  public OutputFile newOutputFile(String location) {
    InMemoryOutputFile file = new InMemoryOutputFile(location);
    files.put(location, file);
    return file;
  }

  /** Never reaches the storage. */
  @Override
  public void deleteFile(String location) {
    files.remove(location);
  }

  @Override
  public Map<String, String> properties() {
    return storage.properties();
  }
}
