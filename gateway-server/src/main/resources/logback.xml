<configuration>
  <conversionRule conversionWord="hide" class="io.lakegate.server.LogSecrets"/>
  <contextListener class="io.lakegate.server.JavaLogging"/>

  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{"yyyy-MM-dd'T'HH:mm:ss.SSSXXX"} %-5level %logger{0}%replace( [%X{queryId}]){' \[\]', ''}: %nopex%hide(%msg%replace( %kvp{NONE}){'^ $', ''}%n%ex)</pattern>
    </encoder>
  </appender>

  <logger name="io.lakegate" level="${lakegate.log:-INFO}"/>
  <!-- These log a failure to start and then throw it, and the command line reports it once. -->
  <logger name="io.javalin" level="OFF"/>
  <logger name="org.flywaydb" level="OFF"/>
  <!-- These print a stack trace for each connection that an outage breaks, which is reported once. -->
  <logger name="org.apache.iceberg.aws.s3.S3InputStream" level="ERROR"/>
  <logger name="com.zaxxer.hikari.pool" level="ERROR"/>
  <!-- Warns that it has no native library, which nothing here uses. -->
  <logger name="org.apache.hadoop" level="ERROR"/>
  <!-- These advise on defaults, at every attempt to connect. -->
  <logger name="org.apache.iceberg.rest.auth.AuthManagers" level="ERROR"/>
  <logger name="org.apache.iceberg.rest.auth.OAuth2Manager" level="ERROR"/>
  <!-- These print a stack trace when a client cancels, or sends what it is then told is wrong. -->
  <logger name="io.grpc.netty" level="ERROR"/>
  <logger name="io.modelcontextprotocol" level="OFF"/>

  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
