package dev.retrofuse.agent.link.argument;

import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Fields;
import dev.retrofuse.agent.link.reflect.Member;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.CharArrayWriter;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.Buffer;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Knows the objects that a call uses up, such as streams, and for some of them how far that has gone. */
public final class OneShot {
    private static final String BYTE_BUF = "io.netty.buffer.ByteBuf";
    private static final String DATA_BUFFER = "org.springframework.core.io.buffer.DataBuffer";

    private static final List<String> SOURCES = Arrays.asList(
            "java.io.InputStream",
            "java.io.DataInput",
            "java.lang.Readable",
            "java.nio.Buffer",
            "java.nio.channels.ReadableByteChannel",
            "java.nio.channels.AsynchronousByteChannel",
            "java.sql.ResultSet",
            "java.util.Iterator",
            "java.util.Enumeration",
            "java.util.Spliterator",
            "java.util.stream.BaseStream",
            "javax.xml.stream.XMLStreamReader",
            "scala.collection.Iterator",
            "okio.Source",
            "org.springframework.core.io.InputStreamResource",
            BYTE_BUF,
            DATA_BUFFER);

    private static final List<String> SINKS = Arrays.asList(
            "java.io.OutputStream",
            "java.io.DataOutput",
            "java.io.Writer",
            "java.nio.channels.WritableByteChannel",
            "javax.xml.stream.XMLStreamWriter",
            "okio.Sink");

    /** Requests that carry a body: the type, and the method that gives the body. */
    private static final String[][] REQUESTS = {
        {"okhttp3.Request", "body"},
        {"org.apache.http.HttpEntityEnclosingRequest", "getEntity"},
        {"org.apache.hc.core5.http.HttpEntityContainer", "getEntity"},
        {"org.springframework.http.HttpEntity", "getBody"},
    };

    /** Request bodies that say whether they can be sent again: the type, the method to ask, and its answer if not. */
    private static final String[][] BODIES = {
        {"okhttp3.RequestBody", "isOneShot", "true"},
        {"org.apache.http.HttpEntity", "isRepeatable", "false"},
        {"org.apache.hc.core5.http.HttpEntity", "isRepeatable", "false"},
    };

    private static final String[][] POSITIONS = {{BYTE_BUF, "readerIndex"}, {DATA_BUFFER, "readPosition"}};

    private static final int MAX_DEPTH = 3;

    /** The search runs before each call, so a long list is judged by its first items. */
    private static final int MAX_ITEMS = 64;

    private static final ClassValue<Kind> KINDS = new ClassValue<Kind>() {
        @Override
        protected Kind computeValue(Class<?> type) {
            return new Kind(type);
        }
    };

    private OneShot() {}

    static boolean isDeclaredBy(Class<?> type) {
        return type.isArray()
                ? isDeclaredBy(type.getComponentType())
                : ClassFiles.isA(type, name -> SOURCES.contains(name) || SINKS.contains(name));
    }

    static boolean isNeverIn(Class<?> type) {
        return type.isPrimitive() || type == String.class || Number.class.isAssignableFrom(type);
    }

    /**
     * The one-shot objects among the arguments, in their arrays and JDK collections, and in an argument's own fields.
     */
    public static List<Object> among(@Nullable Object[] arguments) {
        List<Object> found = new ArrayList<>(0);
        for (Object argument : arguments) {
            collect(argument, 0, found);
        }
        return found;
    }

    /** A value that changes when the object is read or written; null if that cannot be detected. */
    static @Nullable Object position(Object value) {
        try {
            if (value instanceof Buffer) {
                return Arrays.asList(((Buffer) value).position(), ((Buffer) value).limit());
            } else if (value.getClass() == ByteArrayInputStream.class) {
                return ((ByteArrayInputStream) value).available();
            } else if (value.getClass() == FileInputStream.class) {
                // Not its channel, which an interrupt would close. For a pipe, this says nothing.
                int left = ((FileInputStream) value).available();
                return left == 0 || left == Integer.MAX_VALUE ? null : left;
            } else if (value instanceof SeekableByteChannel) {
                return Thread.currentThread().isInterrupted() ? null : ((SeekableByteChannel) value).position();
            } else if (value.getClass() == ByteArrayOutputStream.class) {
                return ((ByteArrayOutputStream) value).size();
            } else if (value.getClass() == StringWriter.class) {
                return ((StringWriter) value).getBuffer().length();
            } else if (value.getClass() == CharArrayWriter.class) {
                return ((CharArrayWriter) value).size();
            } else if (value instanceof ListIterator) {
                return ((ListIterator<?>) value).nextIndex();
            }
            return ask(KINDS.get(value.getClass()).position, value);
        } catch (IOException | RuntimeException closed) {
            return null;
        }
    }

    private static void collect(@Nullable Object value, int depth, List<Object> found) {
        if (value == null || value instanceof String || value instanceof Number || depth > MAX_DEPTH) {
            return;
        }
        Kind kind = KINDS.get(value.getClass());
        if (kind.oneShot
                || (kind.question != null && kind.onlyOnce.equals(String.valueOf(ask(kind.question, value))))) {
            found.add(value);
            return;
        }
        for (Fields.Reader field : kind.sources) {
            collect(field.read(value), depth + 1, found);
        }
        collect(ask(kind.body, value), depth + 1, found);
        try {
            items(value).stream().limit(MAX_ITEMS).forEach(item -> collect(item, depth + 1, found));
        } catch (RuntimeException changedMeanwhile) {
            // Another thread is changing the collection, so it is shared state and not this call's payload.
        }
    }

    /** Only the JDK's collections: reading another, such as Hibernate's, may go to a database. */
    private static Collection<?> items(Object value) {
        if (value instanceof Object[]) {
            return Arrays.asList((Object[]) value);
        }
        if (value instanceof Optional) {
            return Collections.singleton(((Optional<?>) value).orElse(null));
        }
        Object items = !ClassFiles.isJdk(value.getClass())
                ? null
                : value instanceof Map ? ((Map<?, ?>) value).values() : value;
        return items instanceof Collection ? (Collection<?>) items : Collections.emptyList();
    }

    private static @Nullable Object ask(@Nullable Invoker method, Object value) {
        try {
            return method == null ? null : method.invoke(value, new Object[0]);
        } catch (Throwable unanswered) {
            return null;
        }
    }

    private static final class Kind {
        final boolean oneShot;
        final List<Fields.Reader> sources = new ArrayList<>();
        final @Nullable Invoker body;
        final @Nullable Invoker question;
        final @Nullable Invoker position;
        final String onlyOnce;

        Kind(Class<?> type) {
            oneShot = !type.isArray() && isDeclaredBy(type);
            body = method(type, row(type, REQUESTS));
            position = method(type, row(type, POSITIONS));
            String[] known = row(type, BODIES);
            question = method(type, known);
            onlyOnce = known == null ? "" : known[2];
            if (!oneShot && !ClassFiles.isJdk(type)) {
                // An output stream or writer in a field is more often a log than the call's output.
                Fields.readable(type).stream()
                        .filter(field -> ClassFiles.isA(field.getType(), SOURCES::contains))
                        .forEach(field -> sources.add(new Fields.Reader(field)));
            }
        }

        private static String @Nullable [] row(Class<?> type, String[][] table) {
            return Arrays.stream(table)
                    .filter(row -> ClassFiles.supertype(type, row[0]) != null)
                    .findFirst()
                    .orElse(null);
        }

        private static @Nullable Invoker method(Class<?> type, String @Nullable [] row) {
            return row == null
                    ? null
                    : Member.named(type, row[1]).stream()
                            .filter(member -> member.type.parameterCount() == 0)
                            .findFirst()
                            .map(member -> member.invoker(Object.class))
                            .orElse(null);
        }
    }
}
