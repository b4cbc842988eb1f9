package org.openjdk.jol.info;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the memory that a record holds, which Hudi asks so as to know when to spill. It takes
 * the place of JOL's class, which attaches to the JVM for ten seconds, prints warnings, and can be
 * stopped from both only by flags. Hudi has no setting for another estimator.
 */
public final class GraphLayout {
  private static final int HEADER = 16;
  private static final int SLOT = 8;
  private static final int MAP_ENTRY = 48;

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers())
                  && !level.getModule().isNamed()
                  && field.trySetAccessible()) {
                fields.add(field);
              }
            }
          }
          return fields;
        }
      };

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> open = new ArrayDeque<>();
  private long bytes;

  private GraphLayout() {}

  public static GraphLayout parseInstance(Object... roots) {
    GraphLayout layout = new GraphLayout();
    Arrays.stream(roots).forEach(layout::reach);
    while (!layout.open.isEmpty()) {
      layout.bytes += HEADER + layout.visit(layout.open.pop());
    }
    return layout;
  }

  public long totalSize() {
    return bytes;
  }

  private void reach(@Nullable Object value) {
    if (value != null && seen.add(value)) {
      open.push(value);
    }
  }

  /** The size of an object's own content. What it refers to is queued. */
  private long visit(Object value) {
    if (value instanceof String text) {
      return HEADER + 2L * text.length();
    } else if (value instanceof byte[] array) {
      return array.length;
    } else if (value instanceof ByteBuffer buffer) {
      return HEADER + (long) buffer.remaining();
    } else if (value instanceof Schema || value instanceof Enum) {
      // All records share these.
      return 0;
    } else if (value instanceof Object[] array) {
      Arrays.stream(array).forEach(this::reach);
      return (long) SLOT * array.length;
    } else if (value.getClass().isArray()) {
      return (long) SLOT * Array.getLength(value);
    } else if (value instanceof Collection<?> items) {
      items.forEach(this::reach);
      return (long) SLOT * items.size();
    } else if (value instanceof Map<?, ?> map) {
      map.keySet().forEach(this::reach);
      map.values().forEach(this::reach);
      return (long) MAP_ENTRY * map.size();
    }
    List<Field> fields = FIELDS.get(value.getClass());
    for (Field field : fields) {
      try {
        reach(field.getType().isPrimitive() ? null : field.get(value));
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
    return (long) SLOT * Math.max(1, fields.size());
  }
}
