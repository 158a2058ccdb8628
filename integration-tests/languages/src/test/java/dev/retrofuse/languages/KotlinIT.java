package dev.retrofuse.languages;

import static dev.retrofuse.languages.Rules.methods;
import static dev.retrofuse.languages.Rules.status;
import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.io.StringReader;
import java.lang.reflect.Method;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlin.io.CloseableKt;
import kotlin.text.MatchGroup;
import kotlin.time.Duration;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.sync.Mutex;
import kotlinx.coroutines.sync.MutexKt;
import kotlinx.coroutines.sync.Semaphore;
import kotlinx.coroutines.sync.SemaphoreKt;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import org.junit.jupiter.api.Test;

/** The hosts are Kotlin's standard library, its coroutines and OkHttp. */
@UnderAgent
class KotlinIT {
    @Test
    @Given("protect: [{name: lock, method: 'kotlinx.coroutines.sync.Mutex#lock', inject: {rate: 100%}}]")
    void aSuspendFunctionRunsUntouchedAndTheRuleSaysWhatToProtect() throws Exception {
        Mutex mutex = MutexKt.Mutex(false);

        BuildersKt.<kotlin.Unit>runBlocking(EmptyCoroutineContext.INSTANCE, (scope, next) -> mutex.lock(null, next));

        assertThat(mutex.isLocked()).isTrue();
        assertThat(status("lock")).isEqualTo("FAILED");
        assertThat(problems("lock"))
                .isNotEmpty()
                .allMatch(problem ->
                        problem.contains("#lock cannot be woven: it is a Kotlin suspend function; protect the"));
    }

    @Test
    @Given("protect: [{name: permits, method: 'kotlinx.coroutines.sync.Semaphore#*'}]")
    void aWildcardTakesTheRestOfATypeThatHasOne() {
        Semaphore semaphore = SemaphoreKt.Semaphore(1, 0);

        assertThat(semaphore.tryAcquire()).isTrue();

        assertThat(methods("permits"))
                .anyMatch(method -> method.endsWith("#tryAcquire()"))
                .noneMatch(method -> method.contains("#acquire"));
        assertThat(problems("permits")).singleElement().asString().contains("#acquire", "suspend function");
    }

    @Test
    @Given("protect: [{name: parse, method: 'kotlin.time.Duration#parse', fallbacks: [value: 0]}]")
    void aFunctionThatReturnsAValueClassGoesByItsOwnName() throws Exception {
        Object companion = Duration.Companion;

        assertThat(companion.getClass().getMethod("parse-UwyO8pc", String.class).invoke(companion, "soon"))
                .isEqualTo(0L);
    }

    @Test
    @Given("""
            protect:
              - {name: iso, method: 'kotlin.time.Duration#parseIsoString', fallbacks: [method: parse]}
            """)
    void soDoesAFallback() throws Exception {
        Object companion = Duration.Companion;
        Method parseIso = companion.getClass().getMethod("parseIsoString-UwyO8pc", String.class);

        assertThat(parseIso.invoke(companion, "1m")).isEqualTo(parseIso.invoke(companion, "PT1M"));
    }

    @Test
    @Given("protect: [{name: minus, method: 'kotlin.time.Duration#minus(Duration)'}]")
    void aValueClassesOwnFunctionGoesByTheParametersThatItDeclares() throws Exception {
        Duration.class.getMethod("minus-LRDsOJo", long.class, long.class).invoke(null, 0L, 0L);

        assertThat(summary("minus")).isEqualTo("CLOSED 1 ok");
    }

    @Test
    @Given("protect: [{name: decode, method: 'okhttp3.HttpUrl#percentDecode', key: 'args[0]'}]")
    void anInternalFunctionGoesWithoutItsModulesName() {
        assertThat(HttpUrl.get("http://localhost/?a%20b").queryParameterName(0)).isEqualTo("a b");

        assertThat(methods("decode"))
                .containsExactly("okhttp3.HttpUrl$Companion#percentDecode$okhttp(String, int, int, boolean)");
        assertThat(summary("decode[a%20b]")).isEqualTo("CLOSED 1 ok");
    }

    @Test
    @Given("protect: [{name: media, method: 'okhttp3.MediaType#toMediaType'}]")
    void aCompanionsFunctionIsProtectedOnceForKotlinAndJavaCallers() {
        assertThatThrownBy(() -> MediaType.Companion.get("nonsense")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> MediaType.get("nonsense")).isInstanceOf(IllegalArgumentException.class);

        assertThat(summary("media")).isEqualTo("CLOSED 2 failed");
        assertThat(problems("media")).isEmpty();
    }

    @Test
    @Given("protect: [{name: url, method: 'okhttp3.HttpUrl#toHttpUrl'}]")
    void overloadsThatShareOnlyTheirJvmNameAreToldApart() {
        assertThat(HttpUrl.get("http://localhost/").port()).isEqualTo(80);

        assertThat(methods("url")).containsExactly("okhttp3.HttpUrl$Companion#get(String)");
    }

    @Test
    @Given("protect: [{name: basic, method: 'okhttp3.Credentials#basic'}]")
    void aCallThatLeavesOutDefaultArgumentsReachesTheWrittenFunction() {
        assertThat(Credentials.basic("a", "b")).isEqualTo("Basic YTpi");

        assertThat(methods("basic")).containsExactly("okhttp3.Credentials#basic(String, String, Charset)");
        assertThat(summary("basic")).isEqualTo("CLOSED 1 ok");
    }

    @Test
    @Given("protect: [{name: data, method: 'kotlin.text.MatchGroup#*'}]")
    void aWildcardFindsNothingInADataClassWithoutFunctions() {
        assertThat(new MatchGroup("a", new kotlin.ranges.IntRange(0, 0)).component1())
                .isEqualTo("a");

        assertThat(methods("data")).isEmpty();
        assertThat(problems("data")).singleElement().asString().contains("getValue(), which a compiler made");
    }

    @Test
    @Given("protect: [{name: use, method: 'kotlin.io.CloseableKt#use'}]")
    void anInlineFunctionIsReported() {
        CloseableKt.closeFinally(new StringReader(""), null);

        assertThat(problems("use")).singleElement().asString().contains("is inline");
    }
}
