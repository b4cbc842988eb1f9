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
  'source.monitor-interval' = '10000 ms',
  'format' = 'csv',
  'csv.field-delimiter' = '\t'
);

CREATE TABLE `orders` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL
) PARTITIONED BY (`region`) WITH (
  'connector' = 'hudi',
  'path' = 's3a://lake/orders',
  'table.type' = 'COPY_ON_WRITE',
  'write.operation' = 'insert',
  'write.insert.cluster' = 'false',
  'write.parquet.max.file.size' = '256',
  'hoodie.write.lock.provider' = 'org.apache.hudi.aws.transaction.lock.DynamoDBBasedImplicitPartitionKeyLockProvider',
  'hoodie.write.lock.dynamodb.table' = 'locks',
  'hoodie.write.lock.dynamodb.region' = 'eu-west-1'
);

INSERT INTO `orders` (`order_id`, `region`, `amount`, `ordered_at`)
SELECT `order_id`, `region`, `amount`, `ordered_at`
FROM `orders_raw`;
