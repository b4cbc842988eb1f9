package dev.tarn.format;

/**
 * The bounds that a format keeps by default of columns outside the layout.
 *
 * @param textLength to which text bounds are cut
 * @param columns how many of the table's first columns have bounds
 * @param ofBooleans whether boolean columns have any, in the layout or not
 * @param fixedColumns whether a table with files takes no further column into its statistics
 */
public record KeptBounds(int textLength, int columns, boolean ofBooleans, boolean fixedColumns) {}
