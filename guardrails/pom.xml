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

  <artifactId>guardrails</artifactId>
  <description>Rules, masks, quotas and approvals</description>

  <dependencies>
    <dependency>
      <groupId>io.lakegate</groupId>
      <artifactId>query-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lakegate</groupId>
      <artifactId>sql-analyzer</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lakegate</groupId>
      <artifactId>lakehouse</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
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
                    <include>io.lakegate:sql-analyzer</include>
                    <include>io.lakegate:lakehouse</include>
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
