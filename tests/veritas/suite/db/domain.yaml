sql: |
  CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, price REAL, added TEXT DEFAULT CURRENT_DATE);
  INSERT INTO items (name, price) VALUES ('pen', 2), ('ink', 5);
