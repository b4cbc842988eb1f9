package dev.tarn.cli;

import static dev.tarn.cli.TableCommand.ifGiven;

import dev.tarn.MaintainOptions;
import dev.tarn.core.ByteSize;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that bound a run of maintenance. */
final class BudgetFlags {
  @Option(
      names = "--max-bytes",
      paramLabel = "SIZE",
      description = "The most that a run of maintenance rewrites, such as 50GB. Default: no limit.")
  @Nullable ByteSize maxBytes;

  @Option(
      names = "--max-time",
      paramLabel = "TIME",
      description =
          "A run of maintenance starts no work that would end later, such as 30m. Default: no limit.")
  @Nullable Duration maxTime;

  MaintainOptions options() {
    MaintainOptions options = new MaintainOptions();
    ifGiven(maxBytes, options::maxBytes);
    ifGiven(maxTime, options::maxTime);
    return options;
  }
}
