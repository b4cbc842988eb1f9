package dev.tarn.hudi;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.metadata.SecondaryIndexKeyUtils;

/**
 * One index of the metadata table.
 *
 * @param columns those that its definition names
 * @param secondVersion whether it has the form that came with table version 9
 * @param partitioned for a record index, whether each partition has file groups of its own
 */
record Index(String name, List<String> columns, boolean secondVersion, boolean partitioned) {
  static final String DEFINITIONS = "indexDefinitions";
  static final String COLUMNS = "sourceFields";
  private static final String SECONDARY = "secondary_index_";

  /** The indexes that a table has built. */
  static List<Index> all(TableFolder table, TableConfig config) throws IOException {
    JsonNode definitions = StatsIndex.definitions(table, config);
    return config.list(TableConfig.INDEXES).stream()
        .map(name -> of(name, definitions, config))
        .toList();
  }

  static Index of(String name, JsonNode definitions, TableConfig config) {
    JsonNode definition = definitions.path(DEFINITIONS).path(name);
    List<String> columns = new ArrayList<>();
    definition.path(COLUMNS).forEach(column -> columns.add(column.asText()));
    return new Index(
        name,
        columns,
        definition.isMissingNode()
            ? config.version() >= 9
            : definition.path("version").asText().equals("V2"),
        definition.path("indexOptions").path("isPartitioned").asBoolean());
  }

  boolean isSecondary() {
    return name.startsWith(SECONDARY);
  }

  /** Whether its entries are made from the record keys in the files. */
  boolean holdsKeys() {
    return isSecondary()
        || name.equals(MetadataTable.RECORD_INDEX)
        || name.equals(MetadataTable.BLOOM_FILTERS);
  }

  /** Whether Tarn can keep it right when rows move between files. */
  boolean isKnown() {
    return holdsKeys()
        || Set.of(MetadataTable.FILES, MetadataTable.COLUMN_STATS, MetadataTable.PARTITION_STATS)
            .contains(name);
  }

  /** The start of the ids of the file groups that an entry may go to. */
  String groupPrefix(HoodieMetadataRecord entry) {
    return partitioned
        ? MetadataPartitionType.RECORD_INDEX.getFileIdPrefix()
            + PartitionPathEncodeUtils.escapeFileName(
                entry.getRecordIndexMetadata().getPartitionName())
            + "-"
        : "";
  }

  /** Which of so many file groups, in the order of their ids, holds a key. */
  int groupOf(String key, int groups) {
    return groups == 1
        ? 0
        : HoodieTableMetadataUtil.mapRecordKeyToFileGroupIndex(
            isSecondary() && secondVersion
                ? SecondaryIndexKeyUtils.getUnescapedSecondaryKeyPrefixFromSecondaryIndexKey(key)
                : key,
            groups);
  }
}
