package dev.tarn;

import dev.tarn.core.Location;
import java.util.List;

/** The files that a vacuum deletes, and their total size. */
public record VacuumResult(List<Location> files, long bytes) {}
