package dev.tarn.catalog.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.TableRef;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Two catalogs on one database, as two servers would be, holding m.c.s.t. After each test, the
 * change log must replay to exactly what is stored.
 */
@ParameterizedClass
@EnumSource(TestDatabase.class)
@Timeout(120)
abstract class Fixture {
  static final Name METALAKE = Name.of("m");
  static final Name CATALOG = METALAKE.child("c");
  static final Name SCHEMA = CATALOG.child("s");
  static final Name TABLE = SCHEMA.child("t");
  static final Optional<Revision> ANY = Optional.empty();

  @Parameter TestDatabase database;
  final List<Location> erased = new CopyOnWriteArrayList<>();
  String url;
  SqlCatalog catalog;
  SqlCatalog rival;

  @BeforeEach
  void open() {
    url = database.newUrl();
    catalog = SqlCatalog.open(url, erased::add);
    rival = SqlCatalog.open(url, erased::add);
    make(TABLE);
  }

  @AfterEach
  void replayAndClose() {
    if (catalog != null) {
      try (SqlCatalog first = catalog;
          SqlCatalog second = rival) {
        Replay.check(first, url);
        assertThat(second.changes(0, 1)).isEqualTo(first.changes(0, 1));
      }
    }
  }

  Entry make(Name name) {
    if (name.level() != Level.METALAKE) {
      catalog.ensure(name.parent());
    }
    return catalog.create(name, content(name));
  }

  static Content content(Name name) {
    Location folder = Location.parse("/lake/" + Integer.toHexString(name.hashCode()));
    return name.level() == Level.TABLE
        ? Content.of(new TableRef(Format.ICEBERG, folder, true, Optional.of("v0")))
        : Content.EMPTY;
  }

  static Entry set(Catalog in, Name name, String value) {
    return in.alter(name, List.of(new Edit.SetProperty("k", value)), ANY);
  }

  static Entry rename(Catalog in, Name name, Name to) {
    return in.alter(name, List.of(new Edit.Rename(to)), ANY);
  }

  static Entry use(Catalog in, Name name, boolean inUse) {
    return in.alter(name, List.of(new Edit.SetInUse(inUse)), ANY);
  }

  static void refused(ErrorCode code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }
}
