package dev.tarn.catalog;

import java.time.Instant;

/** Who did something, and when, to the millisecond. */
public record Stamp(String user, Instant time) {}
