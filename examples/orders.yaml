# From the checkout's root: ./tarn check examples/orders.yaml, then ./tarn run examples/orders.yaml
source:
  name: orders_raw
  columns: &columns
    - order_id BIGINT NOT NULL
    - region STRING NOT NULL
    - amount DECIMAL(10,2)
    - ordered_at TIMESTAMP(3) NOT NULL
  changelog: upsert # order 3 is changed later
  replays: must_collapse # and order 6 comes twice
  from: {type: files, path: examples/orders.jsonl, format: json}
runtime:
  checkpoint_interval: 60s
targets:
  - name: orders
    location: lake/orders
    format: iceberg
    connector: tarn
    lifecycle: new
    writes: upsert
    writers: single
    columns: *columns
    key: [order_id]
    ordering: [ordered_at]
    partitioned_by: ["day(ordered_at)"]
