package dev.tarn.flink.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.security.CodeSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.flink.table.factories.Factory;

/** Unpacks the jars inside the bundle, once a machine, and loads them, once a process. */
final class NestedJars {
  private static final String FOLDER = "META-INF/tarn/";
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private NestedJars() {}

  /** The loader of the jars nested in the jar that a class came from, if there are any. */
  static Optional<ClassLoader> loaderBeside(Class<?> type) {
    Optional<Path> jar = jarOf(type);
    if (jar.isEmpty()) {
      return Optional.empty();
    }
    try (ZipFile bundle = new ZipFile(jar.get().toFile())) {
      List<? extends ZipEntry> nested =
          bundle.stream()
              .filter(entry -> entry.getName().matches(FOLDER + "[^/]+\\.jar"))
              .sorted(Comparator.comparing(ZipEntry::getName))
              .toList();
      return nested.isEmpty() ? Optional.empty() : Optional.of(shared(bundle, nested));
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Tarn cannot unpack its libraries. Point java.io.tmpdir at a folder with room for "
              + jar.get().getFileName()
              + ".",
          e);
    }
  }

  private static Optional<Path> jarOf(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    URL url = source == null ? null : source.getLocation();
    if (url == null || !url.getProtocol().equals("file")) {
      return Optional.empty();
    }
    try {
      return Optional.of(Path.of(url.toURI())).filter(Files::isRegularFile);
    } catch (URISyntaxException e) {
      return Optional.of(Path.of(url.getPath())).filter(Files::isRegularFile);
    }
  }

  /**
   * A bundle that comes with each job is loaded afresh for each, and DuckDB's library and the
   * formats' thread pools could never be unloaded. So all copies of one build share one loader.
   * They have no class in common, and find it as the context loader of a thread with a known name.
   */
  @SuppressWarnings("LockOnNonEnclosingClassLiteral") // Each copy has its own of this class.
  private static ClassLoader shared(ZipFile bundle, List<? extends ZipEntry> nested)
      throws IOException {
    String contents =
        nested.stream()
            .map(entry -> entry.getName() + " " + entry.getSize() + " " + entry.getCrc())
            .collect(Collectors.joining("\n"));
    String build = UUID.nameUUIDFromBytes(contents.getBytes(UTF_8)).toString();
    ClassLoader flink = Factory.class.getClassLoader();
    String name = "tarn-classes-" + build + "-" + System.identityHashCode(flink);
    synchronized (Factory.class) {
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        if (thread.getName().equals(name)) {
          return thread.getContextClassLoader();
        }
      }
      IsolatedLoader loader = new IsolatedLoader(unpack(bundle, nested, build), flink);
      loader.keepAs(name);
      return loader;
    }
  }

  /** Named after the build, so that a process that is killed and started again leaves nothing. */
  private static URL[] unpack(ZipFile bundle, List<? extends ZipEntry> nested, String build)
      throws IOException {
    Path folder = privateFolder(build);
    URL[] urls = new URL[nested.size()];
    for (int i = 0; i < urls.length; i++) {
      ZipEntry entry = nested.get(i);
      Path jar = folder.resolve(entry.getName().substring(FOLDER.length()));
      if (jar.toFile().length() != entry.getSize()) {
        Path draft = Files.createTempFile(folder, "draft", ".tmp");
        try (InputStream in = bundle.getInputStream(entry)) {
          Files.copy(in, draft, StandardCopyOption.REPLACE_EXISTING);
          Files.move(draft, jar, StandardCopyOption.ATOMIC_MOVE);
        } finally {
          Files.deleteIfExists(draft);
        }
      }
      urls[i] = jar.toUri().toURL();
    }
    return urls;
  }

  /** Code is loaded from it, so a folder that another user could have filled is passed over. */
  private static Path privateFolder(String build) throws IOException {
    Path fresh = Files.createTempDirectory("tarn-flink-");
    UserPrincipal user = Files.getOwner(fresh);
    Path folder = fresh.resolveSibling("tarn-flink-" + build);
    try {
      Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
    } catch (FileAlreadyExistsException e) {
      PosixFileAttributes found =
          Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!found.isDirectory()
          || !found.owner().equals(user)
          || !found.permissions().equals(PRIVATE)) {
        return fresh;
      }
    }
    Files.delete(fresh);
    return folder;
  }
}
