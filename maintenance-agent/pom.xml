<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lakegate</groupId>
    <artifactId>lakegate</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>maintenance-agent</artifactId>
  <description>Decides what to do to which table, and when</description>

  <dependencies>
    <dependency>
      <groupId>io.lakegate</groupId>
      <artifactId>query-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lakegate</groupId>
      <artifactId>lakehouse</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lakegate</groupId>
      <artifactId>compactor</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.cronutils</groupId>
      <artifactId>cron-utils</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.datasketches</groupId>
      <artifactId>datasketches-java</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-data</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <id>module-boundaries</id>
            <configuration>
              <rules>
                <bannedDependencies>
                  <includes>
                    <include>io.lakegate:query-api</include>
                    <include>io.lakegate:lakehouse</include>
                    <include>io.lakegate:compactor</include>
                  </includes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
