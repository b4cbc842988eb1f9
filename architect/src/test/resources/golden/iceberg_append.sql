SET 'execution.runtime-mode' = 'streaming';
SET 'execution.checkpointing.interval' = '60000 ms';
SET 'execution.checkpointing.dir' = 'file:///data/checkpoints';
SET 'parallelism.default' = '1';

CREATE TABLE `orders_raw` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL
) WITH (
  'connector' = 'datagen',
  'number-of-rows' = '100',
  'rows-per-second' = '50',
  'fields.order_id.kind' = 'sequence',
  'fields.order_id.start' = '1',
  'fields.order_id.end' = '100',
  'fields.region.length' = '1'
);

CREATE TABLE `orders` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL
) PARTITIONED BY (`region`) WITH (
  'connector' = 'iceberg',
  'catalog-name' = 'files',
  'catalog-type' = 'hadoop',
  'warehouse' = 'file:///data',
  'catalog-database' = 'lake',
  'catalog-table' = 'orders',
  'upsert-enabled' = 'false',
  'format-version' = '2',
  'write.target-file-size-bytes' = '67108864',
  'tarn.key' = 'order_id'
);

INSERT INTO `orders` (`order_id`, `region`, `amount`, `ordered_at`)
SELECT `order_id`, `region`, `amount`, `ordered_at`
FROM `orders_raw`;
