package dev.tarn.hudi;

import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.model.HoodieAvroRecordMerger;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.read.BufferedRecord;

/**
 * Applies the log records in which Spark's MERGE stores only the columns that it sets. Hudi can do
 * so for Spark's rows alone.
 */
final class PartialMerger extends HoodieAvroRecordMerger {
  private final boolean byEventTime;

  PartialMerger(RecordMergeMode mode) {
    this.byEventTime = mode == RecordMergeMode.EVENT_TIME_ORDERING;
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> BufferedRecord<T> partialMerge(
      BufferedRecord<T> older,
      BufferedRecord<T> newer,
      HoodieSchema table,
      RecordContext<T> context,
      TypedProperties settings) {
    boolean stale =
        byEventTime
            && !HoodieRecordMerger.isCommitTimeOrderingDelete(older, newer)
            && older.getOrderingValue().compareTo(newer.getOrderingValue()) > 0;
    BufferedRecord<T> winner = stale ? older : newer;
    if (older.isDelete() || newer.isDelete()) {
      return winner;
    }
    GenericRecord over = (GenericRecord) winner.getRecord();
    GenericRecord under = (GenericRecord) (stale ? newer : older).getRecord();
    List<Schema.Field> all = table.toAvroSchema().getFields();
    List<Schema.Field> set =
        all.stream()
            .filter(field -> over.hasField(field.name()) || under.hasField(field.name()))
            .toList();
    HoodieSchema schema = set.size() == all.size() ? table : part(set);
    GenericRecord merged = new GenericData.Record(schema.toAvroSchema());
    for (Schema.Field field : set) {
      merged.put(field.name(), (over.hasField(field.name()) ? over : under).get(field.name()));
    }
    return new BufferedRecord<>(
        winner.getRecordKey(),
        winner.getOrderingValue(),
        (T) merged,
        context.encodeSchema(schema),
        winner.getHoodieOperation());
  }

  private static HoodieSchema part(List<Schema.Field> fields) {
    List<Schema.Field> copies = new ArrayList<>();
    fields.forEach(field -> copies.add(new Schema.Field(field, field.schema())));
    return HoodieSchema.fromAvroSchema(Schema.createRecord("part", null, "tarn", false, copies));
  }
}
