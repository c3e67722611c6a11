package io.lakegate.loadtest;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/**
 * Fills the disk under a gateway, then frees it a page at a time, so that each write of an insert
 * and of a rewrite is in turn the one that finds no room.
 */
@Command(name = "full-disk", description = "Inserts, rewrites and reads while the disk is full.")
final class FullDiskRun implements Callable<Integer> {
  private static final long LARGEST_DISK = 256 << 20;
  private static final int PAGE = 4096;
  private static final int MAX_PAGES = 500;
  private static final String DISK_FULL = "53100";

  @Parameters(
      paramLabel = "FOLDER",
      description = "On a small file system of its own: mount -t tmpfs -o size=32m tmpfs FOLDER")
  private Path disk = Path.of("");

  private interface Write {
    void run() throws SQLException;
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Expect.that(
        Files.getFileStore(disk).getTotalSpace() <= LARGEST_DISK,
        "%s would be filled, so its file system may have at most 256 MB",
        disk);
    try (ScratchFolder folder = new ScratchFolder(Files.createTempDirectory(disk, "lakegate"));
        GatewayProcess gateway = GatewayProcess.start(folder.path(), 256);
        Connection connection = gateway.connect("Postgres");
        RandomAccessFile ballast =
            new RandomAccessFile(folder.path().resolve("ballast").toFile(), "rw")) {
      LakeOnDisk lake = new LakeOnDisk(folder.path().resolve("data"));
      Ledger ledger = new Ledger(connection);
      ledger.insert(connection);
      for (Write write :
          List.<Write>of(
              () -> ledger.insert(connection), () -> Ledger.execute(connection, Ledger.REWRITE))) {
        int pages = 0;
        while (!succeeds(write, ballast, pages)) {
          ledger.check(connection);
          pages++;
          Expect.that(pages < MAX_PAGES, "writes did not resume");
        }
        Expect.that(pages > 0, "a write succeeded on a full disk");
        ballast.setLength(0);
        lake.check(ledger);
        System.out.printf("Refused %d times, then done; reads went on%n", pages);
      }
      ledger.insert(connection);
      ledger.check(connection);
      System.out.printf(
          "Nothing lost; %d data files are left to orphan removal%n", lake.strayDataFiles().size());
      return 0;
    }
  }

  private static boolean succeeds(Write write, RandomAccessFile ballast, int freePages)
      throws IOException {
    fill(ballast);
    ballast.setLength(Math.max(0, ballast.length() - (long) freePages * PAGE));
    try {
      write.run();
      return true;
    } catch (SQLException e) {
      System.out.printf("%3d pages free: %s %s%n", freePages, e.getSQLState(), e.getMessage());
      Expect.that(
          DISK_FULL.equals(e.getSQLState()) || Ledger.COMMIT_STATE_UNKNOWN.equals(e.getSQLState()),
          "neither a full disk nor an unknown outcome");
      return false;
    }
  }

  private static void fill(RandomAccessFile ballast) throws IOException {
    ballast.seek(ballast.length());
    try {
      for (long size = 0; size < LARGEST_DISK; size += PAGE) {
        ballast.write(new byte[PAGE]);
      }
    } catch (IOException full) {
      // That is the aim.
    }
  }
}
