package dev.retrofuse.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://host:8443/bot1:SECRET/send                   | https://host:8443
            http://host;jsessionid=SECRET                        | http://host
            http://host?key=SECRET                               | http://host
            http://host#SECRET                                   | http://host
            http://bob:SECRET PW@host/?q=a b&key=SECRET          | http://host
            http://bob:SE@CRET@[::1]:80/SECRET                   | http://[::1]:80
            redis://:SECRET@my_cache:6379 is down                | redis://my_cache:6379 is down
            from http://a:1 to http://bob:SECRET@b:2/SECRET      | from http://a:1 to http://b:2
            GET "http://host/a b?key=SECRET": Connection refused | GET "http://host": Connection refused
            GET "http://host/a b?key=SECRET                      | GET "http://host
            code: 503 for URL: http://bob:SE/CRET@host/          | code: 503 for URL: ...
            no driver for jdbc:sqlserver://db;password=SE CRET   | no driver for jdbc:sqlserver:...
            no driver for jdbc:oracle:thin:scott/SECRET@db:1521  | no driver for jdbc:oracle:...
            """)
    void aMessageKeepsOnlyTheSchemeHostAndPortOfAUrl(String message, String shown) {
        assertThat(Credentials.hideInMessage(message)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "who is bob@example.com?", "Connect to http://db:80 [db/10.0.0.1] failed: refused"})
    void aMessageWithNoSecretStaysWhole(String message) {
        assertThat(Credentials.hideInMessage(message)).isEqualTo(message);
    }

    /** A search in quadratic time would not get through these. */
    @ParameterizedTest
    @ValueSource(strings = {"://", "://a ", "\"a://b/\": ", "@", "a", "jdbc", "[", " "})
    void aHugeMessageIsCutToo(String piece) {
        assertThat(Credentials.hideInMessage("http://" + piece.repeat(500_000) + " http://host/SECRET"))
                .doesNotContain("SECRET");
    }

    @Test
    void aKeyLosesOnlyItsLogin() {
        assertThat(Credentials.hide("http://bob:SECRET@host/eu?v=2")).isEqualTo("http://host/eu?v=2");
    }
}
