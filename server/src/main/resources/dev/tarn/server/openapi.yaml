openapi: 3.0.3
info:
  title: Tarn
  version: "1"
  description: >-
    A catalog of Iceberg, Delta and Hudi tables. /api follows Apache Gravitino's REST API, and adds
    ETags and a change log. /iceberg follows Apache Iceberg's REST catalog, whose own document
    describes it; GET /iceberg/v1/config lists the routes. /tarn/v1 is private to Tarn's client.
security: [{}, {token: []}]
paths:
  /health:
    get:
      operationId: health
      summary: Says whether the database answers.
      security: []
      responses:
        "200": {description: The status is up.}
        "503": {description: The status is down.}
  /metrics:
    get:
      operationId: metrics
      responses:
        "200": {description: Metrics in Prometheus's text format.}
  /maintenance/runs:
    get:
      operationId: maintenanceRuns
      summary: Lists the runs of maintenance that are on record, newest first.
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, default: 20}}
      responses:
        "200": {description: At most 100 runs with the outcome for each table and whether this server maintains tables.}
  /openapi.json:
    get:
      operationId: openApi
      responses:
        "200": {description: This document.}
  /designs/check:
    post:
      operationId: checkDesign
      summary: Validates the design of a pipeline. The read-only token is enough.
      requestBody:
        required: true
        description: The design file as it is, in YAML or JSON, of 1 MB at most.
        content: {"*/*": {schema: {type: string}}}
      responses:
        "200": {description: "The status, findings, advisories and sql, as from tarn check --json."}
        "400": {description: The design cannot be read.}
        "403": {description: A target is not below one of the server's warehouses.}
        "413": {description: The design is too large.}
  /designs/schema.json:
    get:
      operationId: designSchema
      responses:
        "200": {description: The JSON Schema of design files.}
  /api/version:
    get:
      operationId: version
      summary: Gives the release of Gravitino's API that is spoken.
      responses:
        "200": {$ref: "#/components/responses/Version"}
        default: {$ref: "#/components/responses/Error"}
  /api/changes:
    get:
      operationId: changes
      summary: Follows the change log. An expired cursor gets 410.
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {$ref: "#/components/responses/Changes"}
        default: {$ref: "#/components/responses/Error"}
  /api/metalakes:
    get:
      operationId: listMetalakes
      summary: Lists the metalakes.
      responses:
        "200": {$ref: "#/components/responses/Listing"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createMetalake
      summary: Makes a metalake.
      requestBody: {$ref: "#/components/requestBodies/Container"}
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
  /api/metalakes/{metalake}:
    parameters:
      - $ref: "#/components/parameters/metalake"
    get:
      operationId: loadMetalake
      summary: Loads a metalake.
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: alterMetalake
      summary: Applies updates to a metalake.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      requestBody: {$ref: "#/components/requestBodies/Updates"}
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: setMetalakeInUse
      summary: Takes a metalake into or out of use.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      requestBody: {$ref: "#/components/requestBodies/InUse"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: dropMetalake
      summary: Drops a metalake and leaves all data.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/force"
      responses:
        "200": {$ref: "#/components/responses/Dropped"}
        default: {$ref: "#/components/responses/Error"}
  /api/metalakes/{metalake}/catalogs:
    parameters:
      - $ref: "#/components/parameters/metalake"
    get:
      operationId: listCatalogs
      summary: Lists the catalogs.
      parameters:
        - $ref: "#/components/parameters/details"
      responses:
        "200": {$ref: "#/components/responses/Listing"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createCatalog
      summary: Makes a catalog.
      requestBody: {$ref: "#/components/requestBodies/Catalog"}
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
  /api/metalakes/{metalake}/catalogs/testConnection:
    parameters:
      - $ref: "#/components/parameters/metalake"
    post:
      operationId: testCatalog
      summary: Checks that a catalog could be made.
      requestBody: {$ref: "#/components/requestBodies/Catalog"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}
  /api/metalakes/{metalake}/catalogs/{catalog}:
    parameters:
      - $ref: "#/components/parameters/metalake"
      - $ref: "#/components/parameters/catalog"
    get:
      operationId: loadCatalog
      summary: Loads a catalog.
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: alterCatalog
      summary: Applies updates to a catalog.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      requestBody: {$ref: "#/components/requestBodies/Updates"}
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: setCatalogInUse
      summary: Takes a catalog into or out of use.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      requestBody: {$ref: "#/components/requestBodies/InUse"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: dropCatalog
      summary: Drops a catalog and leaves all data.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/force"
      responses:
        "200": {$ref: "#/components/responses/Dropped"}
        default: {$ref: "#/components/responses/Error"}
  /api/metalakes/{metalake}/catalogs/{catalog}/schemas:
    parameters:
      - $ref: "#/components/parameters/metalake"
      - $ref: "#/components/parameters/catalog"
    get:
      operationId: listSchemas
      summary: Lists the schemas.
      responses:
        "200": {$ref: "#/components/responses/Listing"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createSchema
      summary: Makes a schema.
      requestBody: {$ref: "#/components/requestBodies/Container"}
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
  /api/metalakes/{metalake}/catalogs/{catalog}/schemas/{schema}:
    parameters:
      - $ref: "#/components/parameters/metalake"
      - $ref: "#/components/parameters/catalog"
      - $ref: "#/components/parameters/schema"
    get:
      operationId: loadSchema
      summary: Loads a schema.
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: alterSchema
      summary: Applies updates to a schema.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      requestBody: {$ref: "#/components/requestBodies/Updates"}
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: dropSchema
      summary: Drops a schema and leaves all data.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/cascade"
      responses:
        "200": {$ref: "#/components/responses/Dropped"}
        default: {$ref: "#/components/responses/Error"}
  /api/metalakes/{metalake}/catalogs/{catalog}/schemas/{schema}/tables:
    parameters:
      - $ref: "#/components/parameters/metalake"
      - $ref: "#/components/parameters/catalog"
      - $ref: "#/components/parameters/schema"
    get:
      operationId: listTables
      summary: Lists the tables.
      responses:
        "200": {$ref: "#/components/responses/Listing"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createTable
      summary: Makes a table, or registers the one at the property location.
      requestBody: {$ref: "#/components/requestBodies/Table"}
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
  /api/metalakes/{metalake}/catalogs/{catalog}/schemas/{schema}/tables/{table}:
    parameters:
      - $ref: "#/components/parameters/metalake"
      - $ref: "#/components/parameters/catalog"
      - $ref: "#/components/parameters/schema"
      - $ref: "#/components/parameters/table"
    get:
      operationId: loadTable
      summary: Loads a table.
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: alterTable
      summary: Applies updates to a table.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      requestBody: {$ref: "#/components/requestBodies/Updates"}
      responses:
        "200": {$ref: "#/components/responses/Entry"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: dropTable
      summary: Drops a table's name.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/purge"
      responses:
        "200": {$ref: "#/components/responses/Dropped"}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    metalake: {name: metalake, in: path, required: true, schema: {type: string}}
    catalog: {name: catalog, in: path, required: true, schema: {type: string}}
    schema: {name: schema, in: path, required: true, schema: {type: string}}
    table: {name: table, in: path, required: true, schema: {type: string}}
    ifMatch:
      name: If-Match
      in: header
      description: An ETag. A stale one gets 409 with code 1012.
      schema: {type: string}
    force:
      name: force
      in: query
      description: Drops it even if it is in use, with all below it.
      schema: {type: boolean, default: false}
    cascade:
      name: cascade
      in: query
      description: Drops its tables' names too.
      schema: {type: boolean, default: false}
    purge:
      name: purge
      in: query
      description: Deletes the files too. Only for a table whose folder the catalog chose.
      schema: {type: boolean, default: false}
    details:
      name: details
      in: query
      description: Gives whole catalogs instead of identifiers.
      schema: {type: boolean, default: false}
    after:
      name: after
      in: query
      description: The cursor of the last reply.
      schema: {type: integer, format: int64, default: 0}
    limit:
      name: limit
      in: query
      description: The most changes to give.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}
  requestBodies:
    Container:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Container"}
    Catalog:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Catalog"}
    Table:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Table"}
    Updates:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              updates: {type: array, items: {$ref: "#/components/schemas/Update"}}
            required: [updates]
    InUse:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              inUse: {type: boolean}
            required: [inUse]
  responses:
    Done:
      description: Done.
      content:
        application/json:
          schema:
            type: object
            properties:
              code: {type: integer, enum: [0]}
    Version:
      description: The version.
      content:
        application/json:
          schema:
            type: object
            properties:
              code: {type: integer, enum: [0]}
              version: {$ref: "#/components/schemas/Texts"}
    Entry:
      description: The entry, under the name of its level.
      headers:
        ETag: {schema: {type: string}}
      content:
        application/json:
          schema:
            type: object
            properties:
              code: {type: integer, enum: [0]}
              metalake: {$ref: "#/components/schemas/Container"}
              catalog: {$ref: "#/components/schemas/Catalog"}
              schema: {$ref: "#/components/schemas/Container"}
              table: {$ref: "#/components/schemas/Table"}
    Listing:
      description: Whole metalakes, whole catalogs, or identifiers.
      content:
        application/json:
          schema:
            type: object
            properties:
              code: {type: integer, enum: [0]}
              metalakes: {type: array, items: {$ref: "#/components/schemas/Container"}}
              catalogs: {type: array, items: {$ref: "#/components/schemas/Catalog"}}
              identifiers: {type: array, items: {$ref: "#/components/schemas/Identifier"}}
    Dropped:
      description: False if there was no such entry.
      content:
        application/json:
          schema:
            type: object
            properties:
              code: {type: integer, enum: [0]}
              dropped: {type: boolean}
    Changes:
      description: The changes, oldest first, and the cursor to ask with next.
      content:
        application/json:
          schema:
            type: object
            properties:
              code: {type: integer, enum: [0]}
              cursor: {type: integer, format: int64}
              changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
    Error:
      description: 1001 bad argument, 1002 internal, 1003 not found, 1004 exists, 1005 not empty,
        1006 unsupported, 1007 database down, 1008 forbidden, 1009 not in use, 1010 in use,
        1011 no token, 1012 conflict.
      content:
        application/json:
          schema:
            type: object
            properties:
              code: {type: integer}
              type: {type: string}
              message: {type: string}
              stack: {type: array, items: {type: string}, maxItems: 0}
  schemas:
    Texts: {type: object, additionalProperties: {type: string}}
    Path: {type: array, items: {type: string}}
    Identifier:
      type: object
      properties:
        namespace: {$ref: "#/components/schemas/Path"}
        name: {type: string}
    Container:
      type: object
      required: [name]
      properties:
        name: {type: string}
        comment: {type: string}
        properties: {$ref: "#/components/schemas/Texts"}
        audit:
          type: object
          readOnly: true
          properties:
            creator: {type: string}
            createTime: {type: string, format: date-time}
            lastModifier: {type: string}
            lastModifiedTime: {type: string, format: date-time}
    Catalog:
      allOf:
        - {$ref: "#/components/schemas/Container"}
        - type: object
          required: [type, provider]
          properties:
            type: {type: string, enum: [relational]}
            provider: {type: string}
    Table:
      allOf:
        - {$ref: "#/components/schemas/Container"}
        - type: object
          properties:
            columns: {type: array, items: {$ref: "#/components/schemas/Column"}}
            partitioning: {type: array, items: {$ref: "#/components/schemas/Partition"}}
            sortOrders:
              type: array
              items:
                type: object
                properties:
                  sortTerm: {$ref: "#/components/schemas/Field"}
                  direction: {type: string, enum: [asc, desc]}
                  nullOrdering: {type: string, enum: [nulls_first, nulls_last]}
            distribution:
              type: object
              properties:
                strategy: {type: string, enum: [none, hash, range]}
                number: {type: integer}
                funcArgs: {type: array, items: {$ref: "#/components/schemas/Field"}}
            indexes:
              type: array
              maxItems: 1
              items:
                type: object
                properties:
                  indexType: {type: string, enum: [PRIMARY_KEY]}
                  name: {type: string}
                  fieldNames: {type: array, items: {$ref: "#/components/schemas/Path"}}
    Column:
      type: object
      required: [name, type]
      properties:
        name: {type: string}
        type: {$ref: "#/components/schemas/Type"}
        comment: {type: string}
        nullable: {type: boolean, default: true}
    Type:
      oneOf:
        - {type: string, example: "decimal(10,2)"}
        - type: object
          required: [type]
          properties:
            type: {type: string, enum: [struct, list, map, external]}
            fields: {type: array, items: {$ref: "#/components/schemas/Column"}}
            elementType: {$ref: "#/components/schemas/Type"}
            containsNull: {type: boolean}
            keyType: {$ref: "#/components/schemas/Type"}
            valueType: {$ref: "#/components/schemas/Type"}
            valueContainsNull: {type: boolean}
            catalogString: {type: string, readOnly: true}
    Field:
      type: object
      properties:
        type: {type: string, enum: [field]}
        fieldName: {$ref: "#/components/schemas/Path"}
    Partition:
      type: object
      required: [strategy]
      properties:
        strategy: {type: string, enum: [identity, year, month, day, hour, bucket, truncate, function]}
        fieldName: {$ref: "#/components/schemas/Path"}
        fieldNames: {type: array, items: {$ref: "#/components/schemas/Path"}}
        numBuckets: {type: integer}
        width: {type: integer}
        funcName: {type: string, example: week}
        funcArgs: {type: array, items: {$ref: "#/components/schemas/Field"}}
    Position:
      oneOf:
        - {type: string, enum: [first, default]}
        - {type: object, properties: {after: {type: string}}}
    Update:
      type: object
      required: ["@type"]
      properties:
        "@type":
          type: string
          enum: [setProperty, removeProperty, rename, updateComment, addColumn, renameColumn,
            deleteColumn, updateColumnType, updateColumnComment, updateColumnPosition,
            updateColumnNullability]
        property: {type: string}
        value: {type: string}
        newName: {type: string}
        newSchemaName: {type: string}
        newComment: {type: string}
        fieldName: {$ref: "#/components/schemas/Path"}
        type: {$ref: "#/components/schemas/Type"}
        comment: {type: string}
        position: {$ref: "#/components/schemas/Position"}
        nullable: {type: boolean}
        oldFieldName: {$ref: "#/components/schemas/Path"}
        newFieldName: {type: string}
        newType: {$ref: "#/components/schemas/Type"}
        newPosition: {$ref: "#/components/schemas/Position"}
        ifExists: {type: boolean}
    Change:
      type: object
      properties:
        cursor: {type: integer, format: int64}
        action: {type: string, enum: [create, alter, commit, drop]}
        level: {type: string, enum: [metalake, catalog, schema, table]}
        name: {$ref: "#/components/schemas/Path"}
        formerName: {$ref: "#/components/schemas/Path"}
        id: {type: integer, format: int64}
        parentId: {type: integer, format: int64}
        version: {type: integer, format: int64}
        user: {type: string}
        time: {type: string, format: date-time}
