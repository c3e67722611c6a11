# Lakegate and Trino over one lake: a JDBC catalog in PostgreSQL, and files in MinIO.
# This file has not been run. From the root of a checkout:
#
#   mvn package -DskipTests
#   ADMIN_PASSWORD=... LAKE_PASSWORD=... docker compose -f conf/docker/compose.yaml up --build
#
# LAKE_PASSWORD, for the catalog and the store, needs at least 8 characters.
name: lakegate

services:
  lakegate:
    build:
      context: ../../gateway-server/target
      dockerfile: ../../conf/docker/Dockerfile
    environment:
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?choose a password for the user admin}
      LAKE_PASSWORD: ${LAKE_PASSWORD:?choose a password for the catalog and the store}
    ports:
      - 127.0.0.1:5433:5433
      - 127.0.0.1:3307:3307
      - 127.0.0.1:32010:32010
      - 127.0.0.1:8081:8081
      - 127.0.0.1:8090:8090
    volumes:
      - ./lakegate.yaml:/etc/lakegate/lakegate.yaml:ro
      - gateway:/var/lib/lakegate
    depends_on:
      catalog: {condition: service_healthy}
      store: {condition: service_started}

  trino:
    image: trinodb/trino:476
    environment:
      LAKE_PASSWORD: ${LAKE_PASSWORD}
    volumes:
      - ./iceberg.properties:/etc/trino/catalog/iceberg.properties:ro

  catalog:
    image: postgres:17
    environment:
      POSTGRES_USER: lake
      POSTGRES_PASSWORD: ${LAKE_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, lake]
      interval: 2s
      retries: 30
    volumes:
      - catalog:/var/lib/postgresql/data

  store:
    image: minio/minio
    entrypoint: [sh, -c, mkdir -p /data/lake && exec minio server /data]
    environment:
      MINIO_ROOT_USER: lakegate
      MINIO_ROOT_PASSWORD: ${LAKE_PASSWORD}
    volumes:
      - store:/data

volumes:
  gateway:
  catalog:
  store:
