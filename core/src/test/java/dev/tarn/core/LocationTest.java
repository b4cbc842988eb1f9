package dev.tarn.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LocationTest {
  @Test
  void anAddressIsNormalizedAsAPathIs() {
    List<String> parts = List.of("a", "b c", "%2F", "x:y", "é", "?#", ".", "..", "", "s3:");
    Random random = new Random(4);
    for (int round = 0; round < 500; round++) {
      String path =
          random
              .ints(random.nextInt(6), 0, parts.size())
              .mapToObj(parts::get)
              .collect(Collectors.joining("/"));
      String key = Location.parse("/" + path).key();
      for (String root : List.of("s3://b", "s3a://b", "webhdfs://[::1]:9870")) {
        Location location = Location.parse(root + "/" + path);
        assertThat(location.key()).isEqualTo(key);
        assertThat(Location.parse(root).relativize(location)).isEqualTo(key);
        assertThat(Location.parse(location.address())).isEqualTo(location);
      }
    }
  }

  @Test
  void bothSpellingsOfS3AreOnePlace() {
    Location table = Location.parse("s3a://b/t/");
    assertThat(table).hasToString("s3a://b/t");
    assertThat(Set.of(table)).contains(Location.parse("s3://b/t"));
    assertThat(table.contains(Location.parse("s3://b/t/f"))).isTrue();
    assertThat(table.contains(Location.parse("s3://b/t2/f"))).isFalse();
  }

  @Test
  void credentialsInAnAddressAreRefusedUnseen() {
    for (String text :
        List.of("s3://id:secret@b/t", "s3a://id:secret/x@b/t", "ftp://id:secret@h/t")) {
      assertThatThrownBy(() -> Location.parse(text))
          .isInstanceOf(TarnException.class)
          .hasMessageNotContaining("secret");
    }
  }
}
