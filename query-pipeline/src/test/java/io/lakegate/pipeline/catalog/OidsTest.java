package io.lakegate.pipeline.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OidsTest {
  @Test
  void namesWithOneHashGetDifferentOids() {
    Oids oids = new Oids();
    assertThat(
            IntStream.range(0, 200_000)
                .mapToLong(
                    i -> oids.of(UUID.nameUUIDFromBytes(BigInteger.valueOf(i).toByteArray())))
                .distinct()
                .count())
        .isEqualTo(200_000);
  }
}
