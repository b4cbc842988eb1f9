package dev.tarn.bench.catalog;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/**
 * Iceberg's servlet and adapter over its JdbcCatalog, put together as its RESTCatalogServer does.
 * That class is not used itself, as it listens on every interface.
 */
public final class ReferenceServer {
  static final String CATALOG = "reference";

  private ReferenceServer() {}

  /** Takes the port, the JDBC URL and the warehouse. */
  public static void main(String[] args) throws Exception {
    JdbcCatalog catalog = new JdbcCatalog(properties -> new DurableFiles(), null, true);
    catalog.initialize(
        CATALOG,
        Map.of("uri", args[1], "warehouse", args[2], "jdbc.schema-version", "V1", "clients", "8"));
    ServletContextHandler context = new ServletContextHandler(ServletContextHandler.NO_SESSIONS);
    context.addServlet(
        new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(catalog))), "/*");
    Server server =
        new Server(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0])));
    server.setHandler(context);
    server.start();
    server.join();
  }
}
