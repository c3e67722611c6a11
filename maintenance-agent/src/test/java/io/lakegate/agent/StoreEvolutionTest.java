package io.lakegate.agent;

import io.lakegate.lake.Service;
import io.lakegate.lake.TestLake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** The same histories on real MinIO, through a cache that holds one or two files. */
@Tag("services")
class StoreEvolutionTest extends RandomEvolutionTest {
  private static Service minio;

  /** The other seeds import files, which they make on the local disk. */
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("lakegate.seeds", 1)).filter(seed -> seed % 4 < 2);
  }

  @BeforeAll
  static void moveToStore(@TempDir Path folder) throws IOException {
    lake.close();
    minio = Service.start("minio", folder);
    lake = new TestLake(folder, minio.catalog(folder), 8000);
  }

  @AfterAll
  static void stopStore() {
    minio.close();
  }
}
