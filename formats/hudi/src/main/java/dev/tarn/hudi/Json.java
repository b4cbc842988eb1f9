package dev.tarn.hudi;

import com.fasterxml.jackson.databind.ObjectMapper;

/** Holds the JSON mapper apart, so that it is made only by commands that need one. */
final class Json {
  static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}
}
