package dev.tarn.flinkpeer;

import java.util.Arrays;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;

/**
 * Stands in for Flink's SQL client. Given a configuration folder and statements, it prints the rows
 * of each query and the id of each insert's job, which it leaves running. Any {@code SET key=value}
 * come first.
 */
public final class SubmitSql {
  private SubmitSql() {}

  public static void main(String[] args) {
    Configuration settings = GlobalConfiguration.loadConfiguration(args[0]);
    int next = 1;
    for (; args[next].startsWith("SET "); next++) {
      String[] setting = args[next].substring("SET ".length()).split("=", 2);
      settings.setString(setting[0], setting[1]);
    }
    TableEnvironment flink = TableEnvironment.create(settings);
    for (String statement : Arrays.asList(args).subList(next, args.length)) {
      TableResult result = flink.executeSql(statement);
      if (statement.startsWith("SELECT")) {
        result.collect().forEachRemaining(System.out::println);
      } else {
        result.getJobClient().ifPresent(job -> System.out.println(job.getJobID()));
      }
    }
    System.exit(0);
  }
}
