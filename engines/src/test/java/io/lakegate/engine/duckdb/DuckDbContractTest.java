package io.lakegate.engine.duckdb;

import io.lakegate.engine.Engine;
import io.lakegate.engine.EngineContract;
import java.nio.file.Path;

class DuckDbContractTest extends EngineContract {
  @Override
  protected Engine open(Path folder) {
    return lake.local();
  }

  @Override
  protected String endless() {
    return "SELECT count(DISTINCT i % 7) AS c1 FROM range(1000000000000000) t(i)";
  }

  @Override
  protected String raise(String text) {
    return "error('" + text + "')";
  }
}
