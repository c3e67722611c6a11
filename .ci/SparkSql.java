import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.StringJoiner;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What {@code .ci/spark sql} runs. It ends when its input does. */
final class SparkSql {
  public static void main(String[] settings) throws IOException {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.log.level", "ERROR")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.codegen.wholeStage", false)
            .config("spark.sql.datetime.java8API.enabled", true)
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      builder.config(parts[0], parts[1]);
    }
    SparkSession spark = builder.getOrCreate();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    for (String sql = in.readLine(); sql != null; sql = in.readLine()) {
      try {
        spark.sql(sql).collectAsList().forEach(row -> System.out.println("row " + text(row)));
        System.out.println("done");
      } catch (Exception e) {
        e.printStackTrace();
        System.out.println("failed " + e.toString().replace('\n', ' '));
      }
    }
    spark.stop();
  }

  private static String text(Row row) {
    StringJoiner values = new StringJoiner("|");
    for (int i = 0; i < row.size(); i++) {
      values.add(row.isNullAt(i) ? "NULL" : row.get(i).toString().replace('\n', ' '));
    }
    return values.toString();
  }
}
