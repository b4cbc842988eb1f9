package dev.tarn.engine.input;

import dev.tarn.core.TarnException;

/** Refuses a tab-separated file whose quotes may be text, as reading them wrongly joins rows. */
final class QuoteCheck {
  private boolean sawQuoted;
  private boolean sawBare;

  void accept(CsvRecords.Line line, Place place) {
    for (int i = 0; i < line.cells().size(); i++) {
      String cell = line.cells().get(i);
      boolean quoted = line.quoted().get(i);
      if (quoted && cell.contains("\t") && (cell.contains("\n") || cell.contains("\r"))) {
        throw doubt(
            place, "a value in quotes spans lines and holds tabs, so it may be several rows");
      }
      sawQuoted |= quoted;
      sawBare |= !quoted && cell.contains("\"");
      if (sawQuoted && sawBare) {
        throw doubt(place, "the file has both values in quotes and quotes inside bare values");
      }
    }
  }

  private static TarnException doubt(Place place, String reason) {
    return place.invalid(
        reason
            + ". Give --quote none if quotes are text, or --quote double if they enclose values.");
  }
}
