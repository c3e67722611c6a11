# This file has not been run. From the root of a checkout:
#
#   mvn package -DskipTests
#   docker build -f conf/docker/Dockerfile -t lakegate gateway-server/target
FROM eclipse-temurin:25-jre AS unpacked
COPY lakegate-*.tar.gz /tmp/
RUN mkdir /opt/lakegate && tar -xzf /tmp/lakegate-*.tar.gz -C /opt/lakegate --strip-components=1

FROM eclipse-temurin:25-jre
COPY --from=unpacked /opt/lakegate /opt/lakegate
RUN useradd --system --uid 10001 lakegate && install -d -o lakegate /var/lib/lakegate
USER lakegate
WORKDIR /var/lib/lakegate
VOLUME /var/lib/lakegate
# Postgres, MySQL, Flight SQL, Trino's protocol, and the console with the API and MCP.
EXPOSE 5433 3307 32010 8081 8090
ENTRYPOINT ["/opt/lakegate/bin/lakegate"]
CMD ["serve", "--config", "/etc/lakegate/lakegate.yaml"]
