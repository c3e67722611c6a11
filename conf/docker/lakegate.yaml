version: 1
data-dir: /var/lib/lakegate
listen: {host: 0.0.0.0}
users:
  admin: {password: "${ADMIN_PASSWORD}", admin: true}
catalogs:
  lake:
    type: jdbc
    properties:
      uri: jdbc:postgresql://catalog/lake
      jdbc.user: lake
      jdbc.password: "${LAKE_PASSWORD}"
      jdbc.schema-version: V1
      warehouse: s3://lake/warehouse
      client.region: us-east-1
      s3.endpoint: http://store:9000
      s3.path-style-access: "true"
      s3.access-key-id: lakegate
      s3.secret-access-key: "${LAKE_PASSWORD}"
engines:
  local: {type: duckdb}
  cluster:
    type: trino
    url: jdbc:trino://trino:8080
    catalogs: {lake: iceberg}
    price: {per-hour: 1}
maintenance: {mode: adaptive}
