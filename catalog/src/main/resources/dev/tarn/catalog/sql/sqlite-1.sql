-- Released: never edit this file. Add the next number instead.

-- The root (id 1, depth 0), metalakes, catalogs, schemas and tables (depth 4).
-- Times are milliseconds since 1970, and properties a JSON object.
CREATE TABLE tarn_entry (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  parent_id BIGINT,
  depth SMALLINT NOT NULL,
  name TEXT NOT NULL,
  version BIGINT NOT NULL,
  in_use BOOLEAN NOT NULL,
  remark TEXT,
  properties TEXT NOT NULL,
  provider TEXT,
  table_format VARCHAR(32),
  location TEXT,
  managed BOOLEAN NOT NULL,
  metadata_location TEXT,
  created_by TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  modified_by TEXT,
  modified_at BIGINT,
  CONSTRAINT tarn_entry_name UNIQUE (parent_id, name),
  CONSTRAINT tarn_entry_parent FOREIGN KEY (parent_id) REFERENCES tarn_entry (id)
);

INSERT INTO tarn_entry (id, depth, name, version, in_use, properties, managed, created_by, created_at)
VALUES (1, 0, '', 1, TRUE, '{}', FALSE, '', 0);

-- Writers leave seq empty. It is given out once the row has committed. Names are JSON arrays.
CREATE TABLE tarn_event (
  id INTEGER PRIMARY KEY,
  seq BIGINT,
  action VARCHAR(32) NOT NULL,
  entry_id BIGINT NOT NULL,
  parent_id BIGINT NOT NULL,
  version BIGINT NOT NULL,
  full_name TEXT NOT NULL,
  former_name TEXT,
  made_by TEXT NOT NULL,
  made_at BIGINT NOT NULL
);

CREATE INDEX tarn_event_seq ON tarn_event (seq, id);

-- One row: the last seq given out, and the last that was trimmed.
CREATE TABLE tarn_event_range (
  id INTEGER PRIMARY KEY,
  last_seq BIGINT NOT NULL,
  trimmed_seq BIGINT NOT NULL
);

INSERT INTO tarn_event_range VALUES (1, 0, 0);
