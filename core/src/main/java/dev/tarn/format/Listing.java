package dev.tarn.format;

import java.util.List;

/**
 * A version's files as its metadata tells them: good for reports, and not to read rows by.
 *
 * @param uncounted how many files have no row count there; they show no live rows
 */
public record Listing(List<DataFile> files, int uncounted) {}
