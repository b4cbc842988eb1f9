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
  'format' = 'json'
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
  'write.operation' = 'insert',
  'write.insert.cluster' = 'false'
);

INSERT INTO `orders` (`order_id`, `region`, `amount`, `ordered_at`)
SELECT `order_id`, `region`, `amount`, `ordered_at`
FROM `orders_raw`;
