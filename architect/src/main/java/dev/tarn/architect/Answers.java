package dev.tarn.architect;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.Optional;

/** Whoever answers a draft's questions. */
@FunctionalInterface
public interface Answers {
  Answers NONE = question -> Optional.empty();

  /** Empty leaves the question open. */
  Optional<String> to(Question question);

  /** Is told of an answer that cannot be used. If this returns, the question is asked again. */
  default void refuse(Question question, String why) {
    throw new TarnException(
        ErrorCode.INVALID_USAGE, "the answer to " + question.id() + " cannot be used: " + why);
  }
}
