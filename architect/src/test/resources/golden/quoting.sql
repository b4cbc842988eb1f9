SET 'execution.runtime-mode' = 'streaming';
SET 'execution.checkpointing.interval' = '60000 ms';

CREATE TABLE `orders_raw` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL,
  `select` STRING,
  `größe;'x' ``y``` INT
) WITH (
  'connector' = 'tarn',
  'input' = '/data/incoming',
  'input.format' = 'csv',
  'input.delimiter' = ';'
);

CREATE TABLE `a``b;--c` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `amount` DECIMAL(10,2),
  `ordered_at` TIMESTAMP(3) NOT NULL,
  `select` STRING,
  `größe;'x' ``y``` INT
) WITH (
  'connector' = 'tarn',
  'path' = '/data/lake/it''s;--',
  'table-format' = 'delta',
  'write-mode' = 'append',
  'key' = 'order_id',
  'partition-key' = 'region'
);

INSERT INTO `a``b;--c` (`order_id`, `region`, `amount`, `ordered_at`, `select`, `größe;'x' ``y```)
SELECT `order_id`, `region`, `amount`, `ordered_at`, `select`, `größe;'x' ``y```
FROM `orders_raw`;
