package dev.tarn.architect;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Puts questions to whoever answers, until each answer can be used or is left open. */
final class Interview {
  private final Answers answers;
  private final Schema schema;
  private final List<Question> open = new ArrayList<>();

  Interview(Answers answers, Schema schema) {
    this.answers = answers;
    this.schema = schema;
  }

  List<Question> open() {
    return open;
  }

  Optional<String> choice(Question question) {
    return ask(
        question,
        text ->
            Optional.of(Section.token(text))
                .filter(question.choices()::contains)
                .orElseThrow(
                    () -> refusal("write one of " + String.join(", ", question.choices()) + ".")));
  }

  /** No columns when the answer is {@code none}. */
  Optional<List<String>> key() {
    return ask(
        Question.KEY,
        text ->
            text.equalsIgnoreCase("none") && schema.find(text).isEmpty()
                ? List.of()
                : Names.parseList(text).stream().map(name -> schema.field(name).name()).toList());
  }

  Optional<Field> column(Question question) {
    return ask(question, text -> schema.field(Names.unquote(text)));
  }

  Optional<String> interval() {
    return ask(
        Question.CHECKPOINT_INTERVAL,
        text ->
            Job.duration(text)
                .map(time -> text)
                .orElseThrow(() -> refusal("write " + Job.DURATION_EXAMPLES + ".")));
  }

  Optional<ByteSize> volume() {
    return ask(
        Question.DAILY_VOLUME,
        text -> {
          if (text.matches("[\\d.]+")) {
            throw refusal("give its unit, as in 5GB.");
          }
          return ByteSize.parse(text);
        });
  }

  private <T> Optional<T> ask(Question question, Function<String, T> reader) {
    while (true) {
      Optional<String> text =
          answers.to(question).map(String::strip).filter(given -> !given.isEmpty());
      if (text.isEmpty()) {
        open.add(question);
      }
      try {
        return text.map(reader);
      } catch (TarnException e) {
        answers.refuse(question, String.valueOf(e.getMessage()));
      }
    }
  }

  private static TarnException refusal(String why) {
    return new TarnException(ErrorCode.INVALID_USAGE, why);
  }
}
