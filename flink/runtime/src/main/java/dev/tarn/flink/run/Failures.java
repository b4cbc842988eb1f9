package dev.tarn.flink.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.util.ExceptionUtils;

/** Turns Flink's long chains of exceptions into one short message. */
final class Failures {
  private static final int MAX_LENGTH = 700;
  private static final int MAX_CAUSES = 50;

  /** Messages that only say that something below them failed. */
  private static final Pattern WRAPPER =
      Pattern.compile(
          "Job execution failed|Job failed|Recovery is suppressed|Could not forward element|Failed to (execute|submit|fetch|wait)"
              + "|One or more fetchers|SplitFetcher thread|Could not start the JobMaster|Global failure triggered|Cannot discover a connector"
              + "|Error while applying rule|([a-z]\\w*\\.)+\\w+(Exception|Error)\\b");

  /** Where a message goes on to list all that Flink would have taken, or all that it was given. */
  private static final Pattern TAIL =
      Pattern.compile(
          "(?s)\\s*(Was expecting|Table options are:|Catalog options are:|Supported options:|Stack Trace:|\\n\\tat ).*");

  private static final Pattern MISSING_CLASS =
      Pattern.compile(
          "(ClassNotFoundException|NoClassDefFoundError|Cannot load user class): (\\S+)");

  private static final Pattern POSITION =
      Pattern.compile(
          "(?:From|At| at) line (\\d{1,9}), column \\d+(?: to line \\d+, column \\d+)?(: )?");

  private Failures() {}

  /** The line of a statement that a message points at, or else its first. */
  static int lineOf(String message) {
    Matcher position = POSITION.matcher(message);
    return position.find() ? Integer.parseInt(position.group(1)) : 1;
  }

  static String withoutPosition(String message) {
    return POSITION.matcher(message).replaceAll("");
  }

  /** A failure before the job ran, or while its rows were fetched. */
  static TarnException ofStatement(Throwable failure) {
    boolean ran =
        causes(failure).stream()
            .anyMatch(
                cause ->
                    cause instanceof JobExecutionException
                        || String.valueOf(cause.getMessage()).startsWith("Failed to execute"));
    return ran ? ofJob(failure) : explain(ErrorCode.INVALID_QUERY, "", failure);
  }

  static TarnException ofJob(Throwable failure) {
    return explain(ErrorCode.JOB_FAILED, "the Flink job failed: ", failure);
  }

  /** What waiting for a job ended in. */
  static TarnException ofEnding(JobID job, Throwable failure) {
    if (ExceptionUtils.findThrowable(failure, JobCancellationException.class).isPresent()) {
      return cancelled(job);
    } else if (ExceptionUtils.findThrowable(failure, JobExecutionException.class).isPresent()) {
      return ofJob(failure);
    }
    return new TarnException(
        ErrorCode.COMMIT_UNKNOWN,
        "lost contact with job "
            + job
            + ": "
            + reason(failure)
            + " It may still run or have finished: look at the cluster's list of jobs.",
        failure);
  }

  static TarnException cancelled(JobID job) {
    return new TarnException(
        ErrorCode.JOB_FAILED,
        "job " + job + " was cancelled. What its sinks had committed by then stays.");
  }

  private static TarnException explain(ErrorCode code, String lead, Throwable failure) {
    for (Throwable cause : causes(failure)) {
      if (cause instanceof TarnException known) {
        // Other sinks or earlier checkpoints may have committed, so a job is never merely refused.
        return code == ErrorCode.JOB_FAILED ? afterWrites(known) : known;
      }
    }
    for (Throwable cause : causes(failure)) {
      Matcher missing = MISSING_CLASS.matcher(cause.toString());
      if (code == ErrorCode.JOB_FAILED && missing.find()) {
        return new TarnException(
            code,
            lead
                + "the cluster lacks the class "
                + missing.group(2)
                + ". Put "
                + (missing.group(2).startsWith("dev.tarn") ? "tarn-flink-bundle.jar" : "its jar")
                + " in Flink's lib folder, or send it along (--jar, or FlinkCluster.withJars).",
            failure);
      }
    }
    return new TarnException(code, lead + reason(failure), failure);
  }

  /** The same error, under a code that does not promise that nothing changed. */
  static TarnException afterWrites(TarnException error) {
    ErrorCode.Ending ending = error.code().ending();
    return ending == ErrorCode.Ending.REFUSED || ending == ErrorCode.Ending.CONFLICT
        ? new TarnException(ErrorCode.JOB_FAILED, String.valueOf(error.getMessage()), error)
        : error;
  }

  /** The last two messages that say something, the outer one first. */
  private static String reason(Throwable failure) {
    List<String> messages = new ArrayList<>();
    List<Throwable> causes = causes(failure);
    for (Throwable cause : causes) {
      String message = TAIL.matcher(requireNonNullElse(cause.getMessage(), "")).replaceFirst("");
      String text = message.strip().replaceAll(":\\s+", ": ").replaceAll("\\s*\\n\\s*", " ");
      if (!text.isEmpty()
          && !WRAPPER.matcher(text).lookingAt()
          && messages.stream().noneMatch(outer -> outer.contains(text))) {
        messages.add(text);
      }
    }
    if (messages.isEmpty()) {
      messages.add(causes.get(causes.size() - 1).toString().lines().findFirst().orElse(""));
    }
    return messages.subList(Math.max(0, messages.size() - 2), messages.size()).stream()
        .map(text -> text.replaceFirst("^(SQL validation failed\\. )+", ""))
        .map(text -> text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text)
        .map(text -> text.endsWith(".") || text.endsWith("?") ? text : text + ".")
        .collect(joining(" "));
  }

  static List<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .toList();
  }
}
