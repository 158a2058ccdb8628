package dev.retrofuse.agent.link.library;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows the types that only describe work, which is done, and fails, after the method that made them has returned. */
public final class LazyResults {
    private static final String WEB_CLIENT = "org.springframework.web.reactive.function.client.WebClient$";
    private static final String REST_CLIENT = "org.springframework.web.client.RestClient$";
    private static final String SPRING_MVC = "org.springframework.web.servlet.mvc.method.annotation.";

    /** What to protect instead, and then the types, each of which stands for its subtypes too. */
    private static final String[][] KINDS = {
        {"the method that calls execute() on it, or use the okhttp preset", "retrofit2.Call", "okhttp3.Call"},
        {
            "the method that returns the Mono or Flux made from it",
            WEB_CLIENT + "UriSpec",
            WEB_CLIENT + "RequestHeadersSpec",
            WEB_CLIENT + "ResponseSpec",
            "org.springframework.r2dbc.core.DatabaseClient$GenericExecuteSpec",
            "org.springframework.r2dbc.core.RowsFetchSpec",
            "org.springframework.r2dbc.core.UpdatedRowsFetchSpec",
            "reactor.netty.http.client.HttpClient$ResponseReceiver"
        },
        {
            "the method that sends the request",
            REST_CLIENT + "UriSpec",
            REST_CLIENT + "RequestHeadersSpec",
            REST_CLIENT + "ResponseSpec",
            "javax.ws.rs.client.Invocation",
            "javax.ws.rs.client.SyncInvoker",
            "javax.ws.rs.client.WebTarget",
            "jakarta.ws.rs.client.Invocation",
            "jakarta.ws.rs.client.SyncInvoker",
            "jakarta.ws.rs.client.WebTarget",
            "com.google.api.client.googleapis.services.AbstractGoogleClientRequest",
            "com.apollographql.apollo.ApolloCall",
            "com.apollographql.apollo3.ApolloCall"
        },
        {
            "the method that runs the query",
            "javax.persistence.Query",
            "jakarta.persistence.Query",
            "org.hibernate.Criteria",
            "org.hibernate.query.CommonQueryContract",
            "org.jooq.Query",
            "com.querydsl.core.Fetchable",
            "org.jdbi.v3.core.result.ResultIterable",
            "org.jdbi.v3.core.statement.SqlStatement",
            "org.springframework.jdbc.core.simple.JdbcClient$StatementSpec",
            "org.springframework.jdbc.core.simple.JdbcClient$MappedQuerySpec",
            "org.springframework.jdbc.core.simple.JdbcClient$ResultQuerySpec"
        },
        {
            "the method that reads it to its end",
            "java.util.stream.BaseStream",
            "java.util.Iterator",
            "java.util.Spliterator",
            "java.util.Enumeration",
            "java.nio.file.DirectoryStream",
            "kotlin.sequences.Sequence",
            "scala.collection.Iterator",
            "scala.collection.View",
            "scala.collection.immutable.LazyList",
            "scala.collection.immutable.Stream",
            "com.google.common.collect.FluentIterable",
            "com.mongodb.client.MongoIterable",
            "org.apache.ibatis.cursor.Cursor",
            "org.jooq.Cursor",
            "org.hibernate.ScrollableResults",
            "software.amazon.awssdk.core.pagination.sync.SdkIterable",
            "com.azure.core.util.IterableStream"
        },
        {
            "the method that does the work",
            "kotlin.Lazy",
            "groovy.lang.Closure",
            "io.vavr.Lazy",
            "cats.effect.IO",
            "zio.ZIO",
            "monix.eval.Task",
            "akka.stream.Graph",
            "org.apache.pekko.stream.Graph",
            "com.twitter.util.Future",
            "com.google.android.gms.tasks.Task",
            "org.springframework.web.context.request.async.DeferredResult",
            "org.springframework.web.context.request.async.WebAsyncTask",
            SPRING_MVC + "ResponseBodyEmitter",
            SPRING_MVC + "StreamingResponseBody",
            "javax.ws.rs.core.StreamingOutput",
            "jakarta.ws.rs.core.StreamingOutput"
        },
    };

    /** Ordinary values implement these too, as Spring Data's pages do {@code Supplier}, so their subtypes do not count. */
    private static final List<String> FUNCTIONS = Arrays.asList(
            "java.lang.Runnable",
            "java.util.concurrent.Callable",
            "java.util.function.Supplier",
            "java.util.function.BooleanSupplier",
            "java.util.function.IntSupplier",
            "java.util.function.LongSupplier",
            "java.util.function.DoubleSupplier",
            "com.google.common.base.Supplier",
            "javax.inject.Provider",
            "jakarta.inject.Provider",
            "kotlin.jvm.functions.Function0",
            "scala.Function0");

    private LazyResults() {}

    /** What to protect in place of a method that returns this type; null if the type is not lazy. */
    public static @Nullable String protectInstead(Class<?> type) {
        if (FUNCTIONS.contains(type.getName())) {
            return "the method that calls it, or the one that it calls";
        }
        for (String[] kind : KINDS) {
            if (ClassFiles.isA(type, Arrays.asList(kind).subList(1, kind.length)::contains)) {
                return kind[0];
            }
        }
        return null;
    }
}
