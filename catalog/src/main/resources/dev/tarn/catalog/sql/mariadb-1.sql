-- Released: never edit this file. Add the next number instead.
-- Each statement commits by itself here, so each must be safe to repeat.
-- Names are bytes, as no text collation that MariaDB and MySQL share minds trailing spaces.

-- The root (id 1, depth 0), metalakes, catalogs, schemas and tables (depth 4).
-- Times are milliseconds since 1970, and properties a JSON object.
CREATE TABLE IF NOT EXISTS tarn_entry (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  parent_id BIGINT,
  depth SMALLINT NOT NULL,
  name VARBINARY(1020) NOT NULL,
  version BIGINT NOT NULL,
  in_use BOOLEAN NOT NULL,
  remark MEDIUMTEXT,
  properties MEDIUMTEXT NOT NULL,
  provider MEDIUMTEXT,
  table_format VARCHAR(32),
  location MEDIUMTEXT,
  managed BOOLEAN NOT NULL,
  metadata_location MEDIUMTEXT,
  created_by MEDIUMTEXT NOT NULL,
  created_at BIGINT NOT NULL,
  modified_by MEDIUMTEXT,
  modified_at BIGINT,
  CONSTRAINT tarn_entry_name UNIQUE (parent_id, name),
  CONSTRAINT tarn_entry_parent FOREIGN KEY (parent_id) REFERENCES tarn_entry (id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

INSERT IGNORE INTO tarn_entry (id, depth, name, version, in_use, properties, managed, created_by, created_at)
VALUES (1, 0, '', 1, TRUE, '{}', FALSE, '', 0);

-- Writers leave seq empty. It is given out once the row has committed. Names are JSON arrays.
CREATE TABLE IF NOT EXISTS tarn_event (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  seq BIGINT,
  action VARCHAR(32) NOT NULL,
  entry_id BIGINT NOT NULL,
  parent_id BIGINT NOT NULL,
  version BIGINT NOT NULL,
  full_name MEDIUMTEXT NOT NULL,
  former_name MEDIUMTEXT,
  made_by MEDIUMTEXT NOT NULL,
  made_at BIGINT NOT NULL,
  KEY tarn_event_seq (seq, id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- One row: the last seq given out, and the last that was trimmed.
CREATE TABLE IF NOT EXISTS tarn_event_range (
  id INTEGER PRIMARY KEY,
  last_seq BIGINT NOT NULL,
  trimmed_seq BIGINT NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

INSERT IGNORE INTO tarn_event_range VALUES (1, 0, 0);
