package io.lakegate.sql.value;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The encodings in which clients can send a bulk load, under each dialect's names. */
public final class Encodings {
  private static final Map<String, String> POSTGRES =
      named(
          """
          utf8=UTF-8 unicode=UTF-8 sqlascii=UTF-8 latin1=ISO-8859-1 latin2=ISO-8859-2 latin3=ISO-8859-3
          latin4=ISO-8859-4 latin5=ISO-8859-9 latin7=ISO-8859-13 latin9=ISO-8859-15 latin10=ISO-8859-16
          iso88591=ISO-8859-1 iso88592=ISO-8859-2 iso88595=ISO-8859-5 iso88596=ISO-8859-6
          iso88597=ISO-8859-7 iso88598=ISO-8859-8 iso88599=ISO-8859-9 iso885915=ISO-8859-15
          win866=IBM866 win874=x-windows-874 koi8r=KOI8-R koi8u=KOI8-U sjis=windows-31j
          shiftjis=windows-31j gbk=GBK gb18030=GB18030 euckr=EUC-KR uhc=x-windows-949""");

  private static final Map<String, String> MYSQL =
      named(
          """
          utf8mb4=UTF-8 utf8mb3=UTF-8 utf8=UTF-8 binary=UTF-8 ascii=US-ASCII latin1=windows-1252
          latin2=ISO-8859-2 latin5=ISO-8859-9 latin7=ISO-8859-13 cp1250=windows-1250
          cp1251=windows-1251 cp1256=windows-1256 cp1257=windows-1257 cp850=IBM850 cp852=IBM852
          cp866=IBM866 koi8r=KOI8-R koi8u=KOI8-U sjis=Shift_JIS cp932=windows-31j gbk=GBK
          gb18030=GB18030 euckr=EUC-KR""");

  private Encodings() {}

  private static Map<String, String> named(String pairs) {
    return Stream.of(pairs.split("\\s+"))
        .map(pair -> pair.split("=", 2))
        .collect(toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));
  }

  public static Charset ofPostgres(String name) {
    String key = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    return key.matches("win(dows)?125[0-8]")
        ? Charset.forName("windows-" + key.substring(key.length() - 4))
        : charset(POSTGRES.get(key), name);
  }

  public static Charset ofMysql(String name) {
    return charset(MYSQL.get(name.toLowerCase(Locale.ROOT)), name);
  }

  private static Charset charset(@Nullable String known, String name) {
    if (known == null) {
      throw Errors.invalidArgument("rows cannot be read in the encoding \"" + name + "\"")
          .withHint("Convert them to UTF-8.");
    }
    return Charset.forName(known);
  }
}
