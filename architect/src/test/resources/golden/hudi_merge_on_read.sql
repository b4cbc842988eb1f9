SET 'execution.runtime-mode' = 'streaming';
SET 'execution.checkpointing.interval' = '60000 ms';

CREATE TABLE `orders_raw` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL
) WITH (
  'connector' = 'filesystem',
  'path' = 'file:///data/incoming',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TABLE `orders` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL,
  PRIMARY KEY (`order_id`) NOT ENFORCED
) PARTITIONED BY (`region`) WITH (
  'connector' = 'hudi',
  'path' = 'file:///data/lake/orders',
  'table.type' = 'MERGE_ON_READ',
  'write.operation' = 'upsert',
  'ordering.fields' = 'ordered_at',
  'hoodie.write.record.merge.mode' = 'EVENT_TIME_ORDERING',
  'index.type' = 'FLINK_STATE',
  'index.global.enabled' = 'true',
  'index.state.ttl' = '0',
  'index.bootstrap.enabled' = 'true',
  'changelog.enabled' = 'false',
  'compaction.schedule.enabled' = 'true',
  'compaction.async.enabled' = 'true',
  'compaction.operation.execute.async.enabled' = 'true',
  'compaction.trigger.strategy' = 'num_commits',
  'compaction.delta_commits' = '5',
  'clustering.schedule.enabled' = 'false',
  'clustering.async.enabled' = 'false',
  'write.parquet.max.file.size' = '120',
  'hoodie.write.lock.provider' = 'org.apache.hudi.client.transaction.lock.StorageBasedLockProvider'
);

INSERT INTO `orders` (`order_id`, `region`, `amount`, `ordered_at`)
SELECT `order_id`, `region`, `amount`, `ordered_at`
FROM `orders_raw`;
