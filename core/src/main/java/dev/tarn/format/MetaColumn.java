package dev.tarn.format;

import java.io.Serializable;
import java.util.List;

/**
 * How to fill one of a format's own text columns.
 *
 * @param parts joined to make the value of a new row
 * @param carried whether a row that is only moved to another file keeps the value that it has
 */
public record MetaColumn(String name, List<Part> parts, boolean carried) implements Serializable {
  /** A piece of text. */
  public sealed interface Part extends Serializable {}

  public record Literal(String text) implements Part {}

  /**
   * A column's value: integers in digits, decimals with their scale, dates as ISO, booleans as true
   * or false, timestamps as microseconds since 1970.
   *
   * @param ifEmpty stands for the empty text
   */
  public record ColumnText(String column, String ifEmpty) implements Part {}

  /** What only the writer knows. */
  public enum Slot implements Part {
    /** The name of the file that the row goes to. */
    FILE_NAME,
    /** That file's folder, relative to the table; empty at the top. */
    FOLDER,
    /** A number from 0 that no other new row of the transaction has. */
    ROW_NUMBER
  }
}
