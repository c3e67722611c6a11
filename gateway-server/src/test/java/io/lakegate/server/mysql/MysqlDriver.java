package io.lakegate.server.mysql;

import io.lakegate.server.TestGateway;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;

/**
 * The JDBC drivers for MySQL. Both releases of Connector/J have the same class names, so each jar
 * gets a class loader of its own.
 */
public enum MysqlDriver {
  CONNECTOR_J_8("mysql", "com.mysql.cj.jdbc.Driver", "mysql-connector-java-"),
  CONNECTOR_J("mysql", "com.mysql.cj.jdbc.Driver", "mysql-connector-j-"),
  MARIADB("mariadb", "org.mariadb.jdbc.Driver", "mariadb-java-client-");

  private final String scheme;
  private final String className;
  private final String jarPrefix;
  private java.sql.Driver driver;

  MysqlDriver(String scheme, String className, String jarPrefix) {
    this.scheme = scheme;
    this.className = className;
    this.jarPrefix = jarPrefix;
  }

  /** Connects as {@code ana}. Options are written as in a URL: {@code useServerPrepStmts=true}. */
  public Connection connect(TestGateway gateway, String database, String... options)
      throws SQLException {
    return connectAs(gateway, "ana", TestGateway.PASSWORD, database, options);
  }

  public Connection connectAs(
      TestGateway gateway, String user, String password, String database, String... options)
      throws SQLException {
    Properties login = new Properties();
    login.putAll(Map.of("user", user, "password", password, "socketTimeout", "120000"));
    if (this == MARIADB) {
      // Since 4.0 it insists on TLS unless told otherwise. An option in the URL overrides this.
      login.put("sslMode", "disable");
    }
    String url =
        "jdbc:%s://127.0.0.1:%d/%s?%s"
            .formatted(scheme, gateway.gateway().mysqlPort(), database, String.join("&", options));
    return driver().connect(url, login);
  }

  private synchronized java.sql.Driver driver() {
    if (driver == null) {
      try {
        URL inJar =
            Collections.list(
                    getClass()
                        .getClassLoader()
                        .getResources(className.replace('.', '/') + ".class"))
                .stream()
                .filter(url -> url.toString().contains("/" + jarPrefix))
                .findFirst()
                .orElseThrow();
        URL jar = ((JarURLConnection) inJar.openConnection()).getJarFileURL();
        ClassLoader loader =
            new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
        driver = (java.sql.Driver) loader.loadClass(className).getConstructor().newInstance();
      } catch (IOException | ReflectiveOperationException e) {
        throw new IllegalStateException("Cannot load " + this, e);
      }
    }
    return driver;
  }
}
