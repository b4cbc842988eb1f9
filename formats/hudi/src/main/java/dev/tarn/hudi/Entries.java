package dev.tarn.hudi;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hudi.avro.model.HoodieMetadataRecord;

/** What one commit adds to the metadata table, made on demand as there may be one for each row. */
interface Entries {
  /** Takes entries. Of two with one key in one index, the later counts. */
  interface Sink {
    void add(String index, HoodieMetadataRecord entry) throws IOException;
  }

  void emit(Sink sink) throws IOException;

  static Entries of(Map<String, List<HoodieMetadataRecord>> byIndex) {
    return sink -> {
      for (var index : byIndex.entrySet()) {
        for (HoodieMetadataRecord entry : index.getValue()) {
          sink.add(index.getKey(), entry);
        }
      }
    };
  }

  /** The entry that takes a key out of an index. */
  static HoodieMetadataRecord gone(String key) {
    return new HoodieMetadataRecord(key, MetadataTable.GONE, null, null, null, null, null);
  }

  default Entries then(Entries more) {
    return sink -> {
      emit(sink);
      more.emit(sink);
    };
  }
}
