package io.lakegate.loadtest;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The shape of the main code. It is here because only this module sees all the others. */
class ArchitectureTest {
  private static final String ROOT = "io.lakegate.";

  /**
   * The packages, and a few single classes, that other modules may use. A module is the first part
   * of a name. The POMs say which modules may use which.
   */
  private static final Set<String> SURFACE =
      Set.of(
          """
          api api.access api.engine api.error api.query api.result api.scan api.session api.table api.type
          wire.flight wire.mysql wire.postgres wire.trino wire.transport.Backlog
          sql sql.analyzer sql.foreign sql.value sql.verbatim sql.function.Identifiers sql.parse.SqlLimits
          guard guard.approval guard.privacy
          routing
          lake lake.cache lake.catalog lake.change lake.commit lake.layout lake.scan lake.type lake.verify lake.write
          lake.duckdb lake.duckdb.process lake.duckdb.worker
          engine engine.duckdb engine.jdbc engine.remote engine.snowflake engine.trino
          compactor
          agent agent.config agent.health agent.layout agent.procedure agent.store agent.trash agent.work
          pipeline pipeline.cache pipeline.catalog pipeline.counter pipeline.endpoint pipeline.session pipeline.system
          server server.cli server.config server.demo server.state server.wiring"""
              .split("\\s+", -1));

  private static JavaClasses classes;

  @BeforeAll
  static void importMainCode() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.lakegate");
  }

  @Test
  void noPackageIsInACycle() {
    slices().matching(ROOT + "(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void modulesUseOnlyEachOthersSurface() {
    assertThat(
            classes.stream()
                .flatMap(each -> each.getDirectDependenciesFromSelf().stream())
                .filter(ArchitectureTest::reachesInternals)
                .map(Dependency::getDescription))
        .isEmpty();
  }

  /** Also shows that every module has been read. */
  @Test
  void theSurfaceNamesOnlyWhatExists() {
    Set<String> names =
        classes.stream().flatMap(each -> namesOf(each).stream()).collect(Collectors.toSet());
    assertThat(SURFACE).allMatch(names::contains);
  }

  private static boolean reachesInternals(Dependency use) {
    JavaClass target = use.getTargetClass().getBaseComponentType();
    return target.getName().startsWith(ROOT)
        && !moduleOf(target).equals(moduleOf(use.getOriginClass()))
        && namesOf(target).stream().noneMatch(SURFACE::contains);
  }

  private static String moduleOf(JavaClass type) {
    return type.getName().substring(ROOT.length()).split("\\.", 2)[0];
  }

  /** Its package's name, and that of its outermost class. */
  private static Set<String> namesOf(JavaClass type) {
    return Set.of(
        type.getPackageName().substring(ROOT.length()),
        type.getName().substring(ROOT.length()).split("\\$", 2)[0]);
  }
}
