package dev.tarn.schema;

import java.io.Serializable;

/**
 * A column, or a part of a nested one.
 *
 * @param storedName its name inside data files, which differs under Delta's column mapping
 * @param id its Parquet field id, or {@link #NO_ID}
 */
public record Field(String name, DataType type, boolean nullable, String storedName, int id)
    implements Serializable {
  public static final int NO_ID = -1;

  /** A nullable field that is stored under its own name. */
  public static Field of(String name, DataType type) {
    return new Field(name, type, true, name, NO_ID);
  }

  public Field required() {
    return new Field(name, type, false, storedName, id);
  }

  public Field withType(DataType other) {
    return new Field(name, other, nullable, storedName, id);
  }

  /** This field under another name, in the table and in its files. */
  public Field renamed(String other) {
    return new Field(other, type, nullable, other, id);
  }

  @Override
  public String toString() {
    return Names.quote(name) + " " + type + (nullable ? "" : " not null");
  }
}
