package io.lakegate.server.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.server.config.ConfigException;
import io.lakegate.server.config.EditableSection;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Page;
import io.lakegate.server.http.Problem;
import io.lakegate.server.reload.LiveConfig;
import io.lakegate.server.state.SettingVersion;
import io.lakegate.server.state.SettingVersion.Edit;
import io.lakegate.server.state.SettingVersion.Origin;
import io.lakegate.server.state.StoredSettings;
import java.time.Instant;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One section that can be edited, and its versions. A version's number is its entity tag. */
final class SettingsRoutes {
  private static final int MAX_COMMENT = 1000;
  private static final int MAX_DOCUMENT = 1 << 20;
  private static final String IF_MATCH = "The ETag of the version that this one replaces";
  private static final String COMMENT = "Why, in up to " + MAX_COMMENT + " characters";

  private final EditableSection section;
  private final StoredSettings store;
  private final LiveConfig live;

  record VersionSummary(
      long version,
      Instant createdAt,
      Origin origin,
      @Nullable String author,
      @Nullable String comment) {}

  record Diff(long from, long to, List<Change> changes) {}

  SettingsRoutes(EditableSection section, StoredSettings store, LiveConfig live) {
    this.section = section;
    this.store = store;
    this.live = live;
  }

  List<ApiRoute> routes() {
    return section == EditableSection.ROUTING_RULES
        ? routes(ArrayNode.class, "routing rules")
        : routes(ObjectNode.class, "maintenance policies");
  }

  private <T> List<ApiRoute> routes(Class<T> type, String name) {
    String path = "/api/v1/" + section.key();
    return List.of(
        ApiRoute.get(path, AccessLevel.VIEWER, "The " + name + ", written as in the configuration")
            .returns(type, call -> type.cast(tagged(call, newest()).document())),
        ApiRoute.put(path, AccessLevel.ADMIN, "Replace the " + name + " with a new version")
            .header("If-Match", IF_MATCH)
            .query("comment", String.class, COMMENT)
            .accepts(type)
            .bodyLimit(MAX_DOCUMENT)
            .returns(
                type,
                call ->
                    type.cast(write(call, Origin.API, call.body(JsonNode.class), null).document())),
        ApiRoute.get(path + "/versions", AccessLevel.VIEWER, "Versions of the " + name)
            .returnsPage(VersionSummary.class, this::versions),
        ApiRoute.get(path + "/versions/{version}", AccessLevel.VIEWER, "One version of the " + name)
            .returns(SettingVersion.class, this::named),
        ApiRoute.get(
                path + "/versions/{version}/diff", AccessLevel.VIEWER, "What a version changed")
            .query("from", Long.class, "The version to compare with; the previous one by default")
            .returns(Diff.class, this::diff),
        ApiRoute.post(
                path + "/versions/{version}/rollback",
                AccessLevel.ADMIN,
                "Make a new version that says what this one did")
            .header("If-Match", IF_MATCH)
            .query("comment", String.class, COMMENT)
            .returns(SettingVersion.class, this::rollBack));
  }

  /** Refuses a document unless all of it is valid. */
  static void check(EditableSection section, JsonNode document, LiveConfig live) {
    try {
      section.check(document, live.config());
    } catch (ConfigException e) {
      throw Problem.badRequest(String.valueOf(e.getMessage()));
    }
  }

  private SettingVersion write(
      ApiCall call, Origin origin, JsonNode document, @Nullable String defaultComment) {
    String comment = call.query("comment").orElse(defaultComment);
    if (comment != null && comment.length() > MAX_COMMENT) {
      throw Problem.badRequest("A comment may have up to " + MAX_COMMENT + " characters.");
    }
    check(section, document, live);
    Edit edit = new Edit(origin, call.identity().user(), comment, document);
    SettingVersion written =
        store
            .add(section.key(), edit, precondition(call.context().header("If-Match")))
            .orElseThrow(
                () ->
                    new Problem(
                        412,
                        "If-Match does not name the newest version, \"%d\". Read it, and make your change again."
                            .formatted(newest().version())));
    live.refresh();
    return tagged(call, written);
  }

  /** A proxy that compresses may have made the tag a weak one, and a shell may eat its quotes. */
  private static LongPredicate precondition(@Nullable String ifMatch) {
    if (ifMatch == null || ifMatch.strip().equals("*")) {
      return version -> true;
    }
    List<String> tags =
        Stream.of(ifMatch.split(",")).map(tag -> tag.replaceAll("W/|[\"\\s]", "")).toList();
    return version -> tags.contains(Long.toString(version));
  }

  private SettingVersion rollBack(ApiCall call) {
    SettingVersion old = named(call);
    return write(call, Origin.ROLLBACK, old.document(), "Back to version " + old.version());
  }

  private Page<VersionSummary> versions(ApiCall call) {
    return call.page(
        below -> store.below(section.key(), below, call.limit() + 1).stream(),
        SettingVersion::version,
        each ->
            new VersionSummary(
                each.version(), each.createdAt(), each.origin(), each.author(), each.comment()));
  }

  private Diff diff(ApiCall call) {
    SettingVersion to = named(call);
    long from = call.number("from", to.version() - 1, 0, Long.MAX_VALUE);
    JsonNode before =
        from == 0 ? MissingNode.getInstance() : numbered(Long.toString(from)).document();
    return new Diff(from, to.version(), Change.between(before, to.document()));
  }

  private SettingVersion newest() {
    return store.newestAfter(section.key(), 0).orElseThrow();
  }

  private SettingVersion named(ApiCall call) {
    return numbered(call.path("version"));
  }

  private SettingVersion numbered(String number) {
    return store
        .find(section.key(), number.matches("\\d{1,18}") ? Long.parseLong(number) : -1)
        .orElseThrow(() -> Problem.notFound("There is no version " + number + "."));
  }

  private static SettingVersion tagged(ApiCall call, SettingVersion version) {
    call.context().header("ETag", "\"" + version.version() + "\"");
    return version;
  }
}
