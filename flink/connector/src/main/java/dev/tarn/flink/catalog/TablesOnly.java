package dev.tarn.flink.catalog;

import dev.tarn.core.TarnException;
import java.util.List;
import org.apache.flink.table.catalog.AbstractCatalog;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogPartition;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.FunctionNotExistException;
import org.apache.flink.table.catalog.stats.CatalogColumnStatistics;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.apache.flink.table.expressions.Expression;

/**
 * The answers of a catalog that has no views, functions, partition entries or statistics of its
 * own.
 */
abstract class TablesOnly extends AbstractCatalog {
  TablesOnly(String name, String defaultDatabase) {
    super(name, defaultDatabase);
  }

  private static TarnException noPartitions() {
    return Declarations.unsupported(
        "a list of partitions",
        "They follow from the rows: use SELECT DISTINCT or INSERT OVERWRITE.");
  }

  private static TarnException noFunctions() {
    return Declarations.unsupported("functions", "Use CREATE TEMPORARY FUNCTION.");
  }

  private static TarnException noStatistics() {
    return Declarations.unsupported("Flink's statistics", "The table's files have their own.");
  }

  @Override
  public List<String> listViews(String database) {
    return List.of();
  }

  @Override
  public List<CatalogPartitionSpec> listPartitions(ObjectPath table) {
    throw noPartitions();
  }

  @Override
  public List<CatalogPartitionSpec> listPartitions(
      ObjectPath table, CatalogPartitionSpec partition) {
    throw noPartitions();
  }

  @Override
  public List<CatalogPartitionSpec> listPartitionsByFilter(
      ObjectPath table, List<Expression> filters) {
    throw noPartitions();
  }

  @Override
  public CatalogPartition getPartition(ObjectPath table, CatalogPartitionSpec partition) {
    throw noPartitions();
  }

  @Override
  public boolean partitionExists(ObjectPath table, CatalogPartitionSpec partition) {
    throw noPartitions();
  }

  @Override
  public void createPartition(
      ObjectPath table, CatalogPartitionSpec partition, CatalogPartition content, boolean ignore) {
    throw noPartitions();
  }

  @Override
  public void dropPartition(ObjectPath table, CatalogPartitionSpec partition, boolean ignore) {
    throw noPartitions();
  }

  @Override
  public void alterPartition(
      ObjectPath table, CatalogPartitionSpec partition, CatalogPartition content, boolean ignore) {
    throw noPartitions();
  }

  @Override
  public List<String> listFunctions(String database) {
    return List.of();
  }

  @Override
  public CatalogFunction getFunction(ObjectPath function) throws FunctionNotExistException {
    throw new FunctionNotExistException(getName(), function);
  }

  @Override
  public boolean functionExists(ObjectPath function) {
    return false;
  }

  @Override
  public void createFunction(ObjectPath function, CatalogFunction content, boolean ignore) {
    throw noFunctions();
  }

  @Override
  public void alterFunction(ObjectPath function, CatalogFunction content, boolean ignore) {
    throw noFunctions();
  }

  @Override
  public void dropFunction(ObjectPath function, boolean ignore) throws FunctionNotExistException {
    if (!ignore) {
      throw new FunctionNotExistException(getName(), function);
    }
  }

  @Override
  public CatalogColumnStatistics getTableColumnStatistics(ObjectPath table) {
    return CatalogColumnStatistics.UNKNOWN;
  }

  @Override
  public CatalogTableStatistics getPartitionStatistics(
      ObjectPath table, CatalogPartitionSpec partition) {
    return CatalogTableStatistics.UNKNOWN;
  }

  @Override
  public CatalogColumnStatistics getPartitionColumnStatistics(
      ObjectPath table, CatalogPartitionSpec partition) {
    return CatalogColumnStatistics.UNKNOWN;
  }

  @Override
  public void alterTableStatistics(
      ObjectPath table, CatalogTableStatistics statistics, boolean ignore) {
    throw noStatistics();
  }

  @Override
  public void alterTableColumnStatistics(
      ObjectPath table, CatalogColumnStatistics statistics, boolean ignore) {
    throw noStatistics();
  }

  @Override
  public void alterPartitionStatistics(
      ObjectPath table,
      CatalogPartitionSpec partition,
      CatalogTableStatistics statistics,
      boolean ignore) {
    throw noStatistics();
  }

  @Override
  public void alterPartitionColumnStatistics(
      ObjectPath table,
      CatalogPartitionSpec partition,
      CatalogColumnStatistics statistics,
      boolean ignore) {
    throw noStatistics();
  }
}
