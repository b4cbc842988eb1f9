package dev.tarn.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChecksumTest {
  private static Checksum of(String rows) throws SQLException {
    return Checksum.of("FROM (VALUES " + rows + ") v(id, name)");
  }

  @Test
  void ignoresTheOrderOfRowsAndColumns() throws SQLException {
    assertThat(Checksum.of("FROM (VALUES ('b', 2), ('a', 1)) v(name, id)"))
        .isEqualTo(of("(1, 'a'), (2, 'b')"));
  }

  @Test
  void tellsChangedSwappedAndDoubledRows() throws SQLException {
    assertThat(
            List.of(
                of("(1, 'a'), (2, 'b')"),
                of("(1, 'a'), (2, 'c')"),
                of("(1, 'a'), (2, NULL)"),
                of("(1, 'a'), (2, '')"),
                of("(1, 'b'), (2, 'a')"),
                of("(1, 'a'), (1, 'a')"),
                of("(2, 'b'), (2, 'b')")))
        .doesNotHaveDuplicates();
  }
}
