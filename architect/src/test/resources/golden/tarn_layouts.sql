SET 'execution.runtime-mode' = 'streaming';
SET 'execution.checkpointing.interval' = '60000 ms';

CREATE TABLE `orders_raw` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = '127.0.0.1:9092',
  'properties.isolation.level' = 'read_committed',
  'properties.allow.auto.create.topics' = 'false',
  'properties.group.id' = 'tarn',
  'scan.startup.mode' = 'group-offsets',
  'format' = 'tarn',
  'tarn.syntax' = 'json'
);

CREATE TABLE `orders` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL
) WITH (
  'connector' = 'tarn',
  'path' = '/data/lake/orders',
  'table-format' = 'iceberg',
  'write-mode' = 'append',
  'key' = 'order_id',
  'partitioned-by' = 'day(ordered_at), bucket(4,order_id)',
  'sort-order' = 'amount desc nulls last',
  'target-file-size' = '67108864'
);

CREATE TABLE `orders1` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL
) WITH (
  'connector' = 'tarn',
  'table' = 'sales.orders',
  'catalog' = 'http://localhost:8090',
  'table-format' = 'delta',
  'write-mode' = 'append',
  'key' = 'order_id',
  'clustered-by' = 'region, amount',
  'target-file-size' = '67108864'
);

CREATE TABLE `orders2` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL
) WITH (
  'connector' = 'tarn',
  'path' = '/data/lake/orders2',
  'table-format' = 'hudi',
  'write-mode' = 'append',
  'key' = 'order_id',
  'partition-key' = 'region',
  'zorder-by' = 'amount',
  'bucket-index' = 'order_id:4',
  'target-file-size' = '67108864',
  'property.hoodie.table.type' = 'MERGE_ON_READ'
);

EXECUTE STATEMENT SET
BEGIN
INSERT INTO `orders` (`order_id`, `region`, `amount`, `ordered_at`)
SELECT `order_id`, `region`, `amount`, `ordered_at`
FROM `orders_raw`;
INSERT INTO `orders1` (`order_id`, `region`, `amount`, `ordered_at`)
SELECT `order_id`, `region`, `amount`, `ordered_at`
FROM `orders_raw`;
INSERT INTO `orders2` (`order_id`, `region`, `amount`, `ordered_at`)
SELECT `order_id`, `region`, `amount`, `ordered_at`
FROM `orders_raw`;
END;
