package io.lakegate.sql.mysql;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.value.Encodings;
import io.lakegate.sql.value.Errors;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** Collects what {@code LOAD DATA} says about its file, starting from MySQL's defaults. */
final class FileOptions {
  String encoding = "utf8mb4";
  String fieldEnd = "\t";
  String quote = "";
  String escape = "\\";
  String lineStart = "";
  String lineEnd = "\n";
  long ignoredLines;

  /** The text of a string, or of a binary one such as {@code 0x1f}. */
  static String text(SqlNode string) {
    return ((Syntax.Text) requireNonNull(SyntaxNode.of(MysqlSupport.decoded(string)))).value();
  }

  static Command.OnConflict onConflict(Command.OnConflict.Resolution resolution) {
    return new Command.OnConflict(resolution, null, null, List.of(), null);
  }

  UploadFormat format(String file) {
    if (fieldEnd.isEmpty() || lineEnd.isEmpty() || lineEnd.equals(fieldEnd)) {
      throw Errors.unsupported("LOAD DATA needs one separator for fields, and another for lines");
    } else if (!quote.matches("\\p{ASCII}?") || !escape.matches("\\p{ASCII}?")) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "ENCLOSED BY and ESCAPED BY take one ASCII character, or none");
    }
    return new UploadFormat.LocalFile(
        file,
        Encodings.ofMysql(encoding),
        fieldEnd,
        quote,
        escape,
        lineStart,
        lineEnd,
        ignoredLines);
  }
}
