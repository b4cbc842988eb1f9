SET 'execution.runtime-mode' = 'streaming';
SET 'execution.checkpointing.interval' = '60000 ms';

CREATE TABLE `orders_raw` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL,
  PRIMARY KEY (`order_id`) NOT ENFORCED
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = '127.0.0.1:9092',
  'properties.isolation.level' = 'read_committed',
  'properties.allow.auto.create.topics' = 'false',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'debezium-json',
  'debezium-json.timestamp-format.standard' = 'ISO-8601'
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
  'table.type' = 'COPY_ON_WRITE',
  'write.operation' = 'upsert',
  'ordering.fields' = 'ordered_at',
  'hoodie.write.record.merge.mode' = 'EVENT_TIME_ORDERING',
  'index.type' = 'FLINK_STATE',
  'index.global.enabled' = 'true',
  'index.state.ttl' = '0',
  'index.bootstrap.enabled' = 'true',
  'changelog.enabled' = 'false',
  'write.parquet.max.file.size' = '120',
  'hoodie.write.lock.provider' = 'org.apache.hudi.client.transaction.lock.ZookeeperBasedImplicitBasePathLockProvider',
  'hoodie.write.lock.zookeeper.url' = 'zk',
  'hoodie.write.lock.zookeeper.port' = '2181'
);

INSERT INTO `orders` (`order_id`, `region`, `amount`, `ordered_at`)
SELECT `order_id`, `region`, `amount`, `ordered_at`
FROM `orders_raw`;
