package dev.tarn.bench;

/** An interface through which Tarn is asked to do a case. */
enum Via {
  CLI,
  /** A program of its own, in a JVM with no flags and no class archive. */
  JAVA,
  /** The console's calls, from the start of the server. It writes rows only to optimize. */
  REST,
  /** The command with {@code --engine flink}, on a mini cluster. */
  FLINK;

  boolean offers(Case kind) {
    return switch (this) {
      case CLI -> true;
      case JAVA -> kind.loads() || kind.rewrites() || kind == Case.QUERY;
      case REST -> kind.rewrites();
      case FLINK -> kind.loads() || kind.rewrites();
    };
  }
}
