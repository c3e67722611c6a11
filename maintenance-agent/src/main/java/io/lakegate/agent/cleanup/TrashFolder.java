package io.lakegate.agent.cleanup;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TableStorage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.util.LocationUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where the files of one sweep wait: a hidden folder in the table's location, which the table's own
 * credentials reach. Each file keeps its path there, so the folder is the only list of them, and is
 * right wherever a crash falls.
 */
public final class TrashFolder {
  private static final Logger LOG = LoggerFactory.getLogger(TrashFolder.class);
  private static final String NAME = "/_lakegate_trash/";

  /** Keeps the files from readers that look for {@code *.parquet} at any depth. */
  private static final String SUFFIX = ".trashed";

  private static final int BUFFER_BYTES = 1 << 16;

  private final FileIO io;
  private final String root;
  private final String folder;

  public TrashFolder(FileIO io, String tableLocation, String entryId) {
    this.io = io;
    this.root = LocationUtil.stripTrailingSlash(tableLocation) + "/";
    this.folder = LocationUtil.stripTrailingSlash(tableLocation) + NAME + entryId + "/";
  }

  static boolean holds(String location) {
    return location.contains(NAME);
  }

  /** The files that are here, by the locations that they came from. */
  public List<StoredFile> files(Cancellation cancellation) {
    return MetadataFiles.list(io, folder, cancellation).stream()
        .filter(file -> file.location().endsWith(SUFFIX))
        .map(
            file -> {
              String place = file.location();
              String path =
                  place.substring(
                      place.indexOf('/', place.lastIndexOf(NAME) + NAME.length()) + 1,
                      place.length() - SUFFIX.length());
              return new StoredFile(root + path, StoredFile.Kind.ORPHAN, file.size());
            })
        .toList();
  }

  String placeOf(String location) {
    // A listing may give another scheme than the one that it was asked with.
    String below = root.substring(root.indexOf(':') + 1);
    int start = location.indexOf(':') + 1;
    boolean plain = location.startsWith(root);
    if (!plain && !location.startsWith(below, start)) {
      throw new IllegalArgumentException(location + " is not spelt as a file of " + root);
    }
    return folder + location.substring(plain ? root.length() : start + below.length()) + SUFFIX;
  }

  void take(String location) {
    if (!move(location, placeOf(location))) {
      throw new IllegalStateException("the trash already has another " + location);
    }
  }

  /**
   * Puts a file back, as a new one, so that the next sweep does not take it again. False if other
   * bytes have its path now.
   */
  public boolean putBack(String location, Instant now) {
    try {
      Optional<Path> local = LocalFiles.localPath(placeOf(location));
      if (local.isPresent()) {
        Files.setLastModifiedTime(local.get(), FileTime.from(now));
      }
    } catch (IOException e) {
      LOG.warn("{} keeps its old time, so a sweep may take it again", location, e);
    }
    return move(placeOf(location), location);
  }

  /** Removes the folders that have become empty. */
  public void tidy() {
    removeIfEmpty(folder);
    // The location itself is empty if its table has been purged.
    LocalFiles.localPath(folder)
        .map(LocalFiles::parent)
        .filter(trash -> trash.toFile().delete())
        .ifPresent(trash -> LocalFiles.parent(trash).toFile().delete());
  }

  /** Removes a local folder, and those in it, as far as they hold no file. */
  static void removeIfEmpty(String location) {
    Optional<Path> top = LocalFiles.localPath(location).filter(Files::isDirectory);
    if (top.isPresent()) {
      try (Stream<Path> paths = Files.walk(top.get())) {
        paths
            .filter(path -> Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
            .sorted(Comparator.reverseOrder())
            .forEach(path -> path.toFile().delete());
      } catch (IOException | UncheckedIOException e) {
        LOG.debug("Empty folders are left in {}", location, e);
      }
    }
  }

  /** Never replaces a file. The same bytes at the target are those of a move that was cut short. */
  private boolean move(String from, String to) {
    try {
      if (!io.newInputFile(to).exists()) {
        if (!LocalFiles.isRemote(from)) {
          Path target = LocalFiles.path(to);
          LocalFiles.createFolders(LocalFiles.parent(target));
          Files.move(LocalFiles.path(from), target);
          LocalFiles.sync(LocalFiles.parent(target));
          return true;
        }
        copy(from, to);
      } else if (!haveSameBytes(from, to)) {
        return false;
      }
    } catch (FileAlreadyExistsException | AlreadyExistsException e) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    io.deleteFile(from);
    return true;
  }

  private void copy(String from, String to) throws IOException {
    InputFile source = io.newInputFile(from);
    long length = source.getLength();
    OutputStream out = io.newOutputFile(to).create();
    try (out;
        InputStream in = source.newStream()) {
      if (length > 0 && in.transferTo(out) != length) {
        throw new IOException(from + " changed while it was copied");
      }
    } catch (IOException | RuntimeException e) {
      TableStorage.discard(io, to); // Closing the stream has stored what there was.
      throw e;
    }
  }

  private boolean haveSameBytes(String one, String other) throws IOException {
    long length = io.newInputFile(one).getLength();
    if (length != io.newInputFile(other).getLength()) {
      return false;
    }
    try (InputStream first = io.newInputFile(one).newStream();
        InputStream second = io.newInputFile(other).newStream()) {
      for (long at = 0; at < length; at += BUFFER_BYTES) {
        if (!Arrays.equals(first.readNBytes(BUFFER_BYTES), second.readNBytes(BUFFER_BYTES))) {
          return false;
        }
      }
    }
    return true;
  }
}
