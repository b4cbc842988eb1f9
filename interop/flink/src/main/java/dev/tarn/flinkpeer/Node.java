package dev.tarn.flinkpeer;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Runs one of Flink's main classes, and ends when the owner of its standard input goes. */
public final class Node {
  private Node() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    Thread watcher = new Thread(Node::haltWithOwner, "owner");
    watcher.setDaemon(true);
    watcher.start();
    Class.forName(args[0])
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
  }

  private static void haltWithOwner() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      // The owner is gone either way.
    }
    Runtime.getRuntime().halt(0);
  }
}
