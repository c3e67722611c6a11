package io.lakegate.sql.trino.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.airlift.jcodings.specific.NonStrictUTF8Encoding;
import io.airlift.joni.Matcher;
import io.airlift.joni.Option;
import io.airlift.joni.Regex;
import io.airlift.joni.Region;
import io.airlift.joni.Syntax;
import io.airlift.joni.exception.ValueException;
import io.lakegate.sql.value.Errors;
import org.jspecify.annotations.Nullable;

/** The matches of a regular expression in one text, by Joni, which Trino uses too. */
final class Search {
  private static final Cache<String, Regex> COMPILED =
      CacheBuilder.newBuilder()
          .maximumWeight(1 << 20)
          .<String, Regex>weigher((pattern, regex) -> pattern.length() + 1000)
          .build();

  private final Regex regex;
  private final byte[] bytes;
  private final Matcher matcher;
  private int next;
  private int gapStart;
  private int previousEnd;

  Search(String text, String pattern) {
    regex = COMPILED.asMap().computeIfAbsent(pattern, Search::compile);
    bytes = text.getBytes(UTF_8);
    matcher = regex.matcher(bytes);
  }

  private static Regex compile(String pattern) {
    byte[] source = pattern.getBytes(UTF_8);
    try {
      return new Regex(
          source,
          0,
          source.length,
          Option.DEFAULT,
          NonStrictUTF8Encoding.INSTANCE,
          Syntax.Java,
          warning -> {});
    } catch (RuntimeException e) {
      throw Errors.invalidArgument("invalid regular expression");
    }
  }

  int groups() {
    return regex.numberOfCaptures();
  }

  /** Starts the next search after this text, which starts the whole. */
  void skip(String prefix) {
    next = prefix.getBytes(UTF_8).length;
  }

  /** After an empty match, goes on at the next character. */
  boolean find() {
    gapStart = previousEnd;
    if (next > bytes.length || matcher.search(next, bytes.length, Option.DEFAULT) < 0) {
      return false;
    }
    previousEnd = matcher.getEnd();
    next = previousEnd;
    if (matcher.getBegin() == next) {
      do {
        next++;
      } while (next < bytes.length && (bytes[next] & 0xC0) == 0x80);
    }
    return true;
  }

  /** Null for a group that took no part in the match. */
  @Nullable String group(int number) {
    Region region = matcher.getEagerRegion();
    return region.beg[number] < 0 ? null : between(region.beg[number], region.end[number]);
  }

  int groupNamed(String name) {
    byte[] spelt = name.getBytes(UTF_8);
    try {
      return regex.nameToBackrefNumber(spelt, 0, spelt.length, matcher.getEagerRegion());
    } catch (ValueException e) {
      throw Errors.invalidArgument("Illegal replacement sequence: unknown group");
    }
  }

  /** The text between the match before and this one. */
  String gap() {
    return between(gapStart, matcher.getBegin());
  }

  /** The text after the last match. */
  String rest() {
    return between(previousEnd, bytes.length);
  }

  /** Of the match, in code points from 1. */
  long position() {
    return StringFunctions.length(between(0, matcher.getBegin())) + 1L;
  }

  private String between(int start, int end) {
    return new String(bytes, start, end - start, UTF_8);
  }
}
