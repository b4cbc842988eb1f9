package example;

import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.OptimizeOptions.Strategy;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import java.util.List;

/** Loads the rides into a table of each format, z-orders it, and says what a filter then reads. */
public final class Rides {
  private Rides() {}

  public static void main(String[] arguments) {
    Tarn tarn = Tarn.open();
    for (Format format : Format.values()) {
      String path = "target/lake/" + format.id();
      TableOptions options =
          new TableOptions().format(format).targetFileSize(ByteSize.parse("8KB"));
      tarn.load(path, List.of(Input.path("../rides.csv")), new LoadOptions().table(options));

      Table rides = tarn.table(path);
      rides.optimize(new OptimizeOptions().strategy(Strategy.ZORDER).columns("started_at", "fare"));
      System.out.printf(
          "%s: %.0f%% of the rows are read%n",
          format, 100 * rides.explain("fare > 30").readShare());
    }
  }
}
