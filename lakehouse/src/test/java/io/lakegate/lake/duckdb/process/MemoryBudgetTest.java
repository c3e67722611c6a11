package io.lakegate.lake.duckdb.process;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryBudgetTest {
  private static final long MB = 1 << 20;

  @Test
  void aWorkerHasWhatTheOthersLeaveAndNeverLessThanAnEqualShare() {
    assertThat(MemoryBudget.limit(1600 * MB)).isEqualTo(1600 * MB);
    assertThat(MemoryBudget.limit(1600 * MB, 20 * MB, 0)).isEqualTo(1600 * MB);
    assertThat(MemoryBudget.limit(1600 * MB, 330 * MB)).isEqualTo(1300 * MB);
    assertThat(MemoryBudget.limit(1600 * MB, 1600 * MB)).isEqualTo(800 * MB);
    assertThat(MemoryBudget.limit(1500 * MB, 700 * MB, 700 * MB)).isEqualTo(500 * MB);
  }

  @Test
  void theWorkersAndTheGatewayFitThePromise() {
    for (long memory = 64 * MB; memory < 100_000 * MB; memory *= 2) {
      for (long own = 0; own <= 350 * MB; own += 50 * MB) {
        MemoryBudget budget = new MemoryBudget(memory, 1, own);
        while (budget.hasRoomForAnotherWorker() && budget.workers() < 8) {
          budget = new MemoryBudget(memory, budget.workers() + 1, own);
        }
        assertThat(budget.ceiling() + own).isLessThan(memory + MemoryBudget.OVERHEAD);
        assertThat(budget.usable(memory) + budget.workers() * MemoryBudget.EMPTY_WORKER)
            .isLessThanOrEqualTo(budget.ceiling());
        assertThat(budget.usable(memory)).isBetween(memory / 2, memory);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1536, 2, 320, 128, 2",
    "2048, 16, 512, 256, 4",
    "8192, 4, 2048, 1024, 4",
    "65536, 32, 16384, 8192, 32"
  })
  void theDefaultsFitTheMachine(long total, int cores, long engine, long compactor, int threads) {
    Machine machine = new Machine(total * MB, total / 4 * MB, cores);

    assertThat(machine.engineMemory(1)).isEqualTo(engine * MB);
    assertThat(machine.compactorMemory()).isEqualTo(compactor * MB);
    assertThat(machine.threads(engine * MB)).isEqualTo(threads);
    assertThat(2 * machine.engineMemory(2) + machine.compactorMemory())
        .isLessThanOrEqualTo(machine.free());
  }

  @Test
  void aLargerHeapLeavesTheEnginesLess() {
    Machine machine = new Machine(8192 * MB, 6144 * MB, 4);

    assertThat(machine.engineMemory(1) + machine.compactorMemory())
        .isLessThanOrEqualTo(machine.free());
  }
}
