package io.lakegate.lake;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives the tests of a class one lake, in a folder whose name is awkward for SQL and URLs. */
public abstract class LakeTest {
  protected static TestLake lake;

  @BeforeAll
  static void openLake(@TempDir Path folder) {
    lake = new TestLake(folder.resolve("it's a=1 #lake%20"));
  }

  @AfterAll
  static void closeLake() {
    lake.close();
  }
}
