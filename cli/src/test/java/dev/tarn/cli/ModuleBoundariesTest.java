package dev.tarn.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleBoundariesTest {
  private static final JavaClasses TARN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tarn");

  @Test
  void modulesKnowOnlyThoseBelowThem() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy(
            "dev.tarn.core",
            "dev.tarn.schema",
            "dev.tarn.layout",
            "dev.tarn.filter",
            "dev.tarn.format",
            "dev.tarn.plan")
        .layer("storage")
        .definedBy("dev.tarn.storage..", "dev.tarn.locks..")
        .layer("engine")
        .definedBy("dev.tarn.engine..")
        .layer("iceberg")
        .definedBy("dev.tarn.iceberg..")
        .layer("delta")
        .definedBy("dev.tarn.delta..")
        .layer("hudi")
        .definedBy("dev.tarn.hudi..")
        .layer("catalog")
        .definedBy("dev.tarn.catalog..")
        .layer("metadata")
        .definedBy("dev.tarn.metadata..")
        .layer("tables")
        .definedBy("dev.tarn")
        .layer("server")
        .definedBy("dev.tarn.server..")
        .layer("architect")
        .definedBy("dev.tarn.architect..")
        .layer("flink")
        .definedBy("dev.tarn.flink..")
        .layer("cli")
        .definedBy("dev.tarn.cli..")
        .ensureAllClassesAreContainedInArchitecture()
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("catalog")
        .mayOnlyAccessLayers("core")
        .whereLayer("storage")
        .mayOnlyAccessLayers("core")
        .whereLayer("engine")
        .mayOnlyAccessLayers("core", "storage")
        .whereLayer("iceberg")
        .mayOnlyAccessLayers("core", "storage")
        .whereLayer("delta")
        .mayOnlyAccessLayers("core", "storage")
        .whereLayer("hudi")
        .mayOnlyAccessLayers("core", "storage")
        .whereLayer("metadata")
        .mayOnlyAccessLayers("core", "storage", "iceberg", "delta", "hudi")
        .whereLayer("server")
        .mayOnlyAccessLayers("core", "architect", "storage", "iceberg", "catalog", "tables")
        .whereLayer("architect")
        .mayOnlyAccessLayers("core", "storage", "metadata", "catalog", "tables")
        .whereLayer("flink")
        .mayOnlyAccessLayers("core", "storage", "engine", "catalog", "tables")
        .whereLayer("cli")
        .mayOnlyAccessLayers("core", "architect", "flink", "catalog", "tables", "server")
        .check(TARN);
  }

  @ParameterizedTest
  @CsvSource({
    "org.duckdb.., dev.tarn.engine..",
    "org.apache.iceberg.., dev.tarn..iceberg..",
    "io.delta.., dev.tarn.delta..",
    "org.apache.hudi.., dev.tarn.hudi..",
    "org.jdbi.., dev.tarn.catalog.sql..",
    "io.javalin.., dev.tarn.server..",
    "software.amazon.awssdk.., dev.tarn.storage..",
    "org.apache.flink.., dev.tarn.flink..",
    "picocli.., dev.tarn.cli.."
  })
  void eachLibraryStaysInItsModule(String library, String module) {
    noClasses()
        .that()
        // The lock plug-ins are loaded by other engines, with their own libraries.
        .resideOutsideOfPackages(module, "dev.tarn.locks..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(TARN);
  }

  @Test
  void theFrontDoorShowsOnlyTarnsOwnValues() {
    assertThat(
            TARN.stream()
                .filter(
                    type ->
                        type.getPackageName().equals("dev.tarn")
                            && type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getCodeUnits().stream())
                .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(method -> method.getAllInvolvedRawTypes().stream())
                .map(JavaClass::getPackageName))
        .isNotEmpty()
        .allMatch(
            name ->
                name.matches(
                    "|java\\..*|dev\\.tarn(\\.(catalog|catalog\\.sql|core|schema|layout|storage))?"));
  }
}
