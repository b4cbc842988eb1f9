SET 'execution.runtime-mode' = 'streaming';
SET 'execution.checkpointing.interval' = '60000 ms';

CREATE TABLE `orders_raw` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL
) WITH (
  'connector' = 'tarn',
  'input' = '/data/incoming',
  'input.format' = 'parquet'
);

CREATE TABLE `orders` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL,
  PRIMARY KEY (`order_id`, `region`) NOT ENFORCED
) PARTITIONED BY (`region`) WITH (
  'connector' = 'iceberg',
  'catalog-name' = 'files',
  'catalog-type' = 'hadoop',
  'warehouse' = 'file:///data',
  'catalog-database' = 'lake',
  'catalog-table' = 'orders',
  'upsert-enabled' = 'true',
  'format-version' = '2',
  'write.upsert.enabled' = 'true',
  'tarn.key' = 'order_id,region',
  'tarn.event-time' = 'ordered_at'
);

INSERT INTO `orders` (`order_id`, `region`, `amount`, `ordered_at`)
SELECT `order_id`, `region`, `amount`, `ordered_at`
FROM (
  SELECT *, MAX(`ordered_at`) OVER (PARTITION BY `order_id`, `region` ORDER BY PROCTIME() ROWS UNBOUNDED PRECEDING) AS `__tarn_newest`
  FROM `orders_raw`
) WHERE `ordered_at` = `__tarn_newest` OR `__tarn_newest` IS NULL;
