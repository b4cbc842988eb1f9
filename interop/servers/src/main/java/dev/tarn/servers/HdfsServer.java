package dev.tarn.servers;

import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** Runs a name node and a data node. The user who starts them is the superuser. */
public final class HdfsServer {
  private HdfsServer() {}

  public static void main(String[] arguments) throws IOException {
    Configuration settings = new Configuration();
    settings.set("dfs.datanode.hostname", "127.0.0.1");
    settings.setInt("dfs.replication", 1);
    settings.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 10);
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(settings, new File(arguments[0])).build()) {
      cluster.waitActive();
      LoopbackServer.serve(cluster.getNameNode().getHttpAddress().getPort());
    }
  }
}
