# An example to copy and edit. Every section is optional; docs/configuration.md lists every key.
#
#   export ANA_PASSWORD=... BOT_PASSWORD=...
#   ./lakegate check --config conf/lakegate.yaml
#   ./lakegate serve --config conf/lakegate.yaml
version: 1

# Holds the embedded catalogs, their tables and the query history. Relative to this file.
data-dir: ../data

listen:
  host: 127.0.0.1   # any other address needs a users section
  postgres: 5433
  mysql: 3307
  flight: 32010
  trino: 8081       # Trino's clients send a password only with tls
  admin: 8090       # the admin API, /metrics, /healthz and /readyz

catalogs:
  lake: {type: embedded}   # Iceberg's JDBC catalog on SQLite, with a warehouse under data-dir
  # prod:
  #   type: rest           # or jdbc, glue, nessie, dynamodb, s3tables: see docs/catalogs.md
  #   properties: {uri: "https://catalog.example.com", warehouse: sales, token: "${CATALOG_TOKEN}"}
  # docs/installing.md shows the properties for S3.

file-cache: {size: 10 GB}  # keeps what queries have read from object stores
result-cache: {size: 64 MB, max-result: 2 MB}  # answers to repeated queries, in the heap

engines:
  local: {type: duckdb}  # memory: a quarter of the machine's, unless it is given
  # A cluster on the same catalog takes the large queries, and UPDATE, DELETE, MERGE and ALTER TABLE.
  # cluster:
  #   type: trino
  #   url: "jdbc:trino://trino.example.com:443"
  #   properties: {user: lakegate, password: "${TRINO_PASSWORD}"}
  #   catalogs: {lake: iceberg}   # our name: the engine's name
  #   price: {per-hour: 12.0}

users:
  # A password is plain text, or the output of `lakegate hash-password`.
  ana: {password: "${ANA_PASSWORD}", admin: true}   # may use every endpoint, and sees all history
  bot: {password: "${BOT_PASSWORD}", endpoints: [agents]}   # or token: for a bearer token

# See docs/security.md for these, and for groups and roles.
# tls: {certificate: fullchain.pem, key: privkey.pem}   # then required, unless required: false
# oidc: {issuer: "https://id.example.com", audience: lakegate}
# limits: {connections: 2000, idle-timeout: 8h}

# A client picks an endpoint by its database name: jdbc:postgresql://127.0.0.1:5433/analytics
endpoints:
  analytics: {catalog: lake, optimize: cost, latency-target: 5s}   # uses every engine
  agents:
    catalog: lake
    engines: [local]
    priority: 10   # waits behind the others, whose priority is 50
    guards:
      read-only: true
      max-scan: 10 GB
      max-rows: 10000
      # See docs/guardrails.md for masks, row filters and table access.
      # masks: [{column: lake.shop.customers.email, with: hash}, {tag: pii, with: redact}]
      budgets: [{scan: 1 TB, per: 1d}]   # for each user
      approval: {scan-above: 1 GB}       # an admin or an approver grants these

routing-rules:
  - {name: closed, when: {endpoint: agents, table: "lake.hr.*"}, deny: "HR tables are closed"}

# Queries that bypass the gateway; see docs/telemetry.md.
# telemetry: {senders: [bot], catalogs: {lake: [iceberg]}}

# webhooks: [{url: "https://chat.example.com/hooks/TOKEN"}]

state:
  # url: "jdbc:postgresql://db.example.com/lakegate"   # for replicas; the default is SQLite
  keep-audit-for: 90d
  keep-queries-for: 30d
  keep-events-for: 365d

logging: {format: text, queries: false}   # format: json suits a log collector

maintenance:
  mode: adaptive   # compacts, sorts and deletes expired files; manual, the default, changes nothing
  interval: 1m     # how often tables are looked at
  quiet-for: 5m    # a partition written more recently is left alone
  policies:        # "*", a catalog, catalog.schema or a table; the most specific wins, key by key
    "*":
      target-file-size: 256 MB
      keep-snapshots-for: 7d   # how far back time travel reaches
      keep-snapshots: 5
      orphan-age: 7d           # files that nothing refers to go to the trash at this age
      # keep-trash-for: 7d     # how long the trash can be restored; setting it also frees tables dropped from external catalogs
      # window: "22:00-06:00"  # begin work only in these hours, in UTC unless time-zone is set
