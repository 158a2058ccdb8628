package dev.retrofuse.agent.link.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostAndPortTest {
    @ParameterizedTest
    @CsvSource({
        "https://API.example.com/a@b?c=d@e, api.example.com",
        "http://my_svc:8080, my_svc:8080",
        "http://alice:secret@my_svc:8080/a, my_svc:8080",
        "http://alice:se%40c%2Fret@example.com#top, example.com",
        "http://alice:se;cret@example.com, example.com",
        "http://alice@[::1]:8080/, [::1]:8080",
        "http://alice:se/cret@example.com/,",
        "file:///etc/hosts,"
    })
    void isTheSameForAUriAUrlAndText(String address, String expected) throws Throwable {
        for (Object form : List.of(address, URI.create(address))) {
            assertThat(Property.named("hostAndPort").read(form)).isEqualTo(expected);
        }
        if (expected != null) {
            assertThat(HostAndPort.of(URI.create(address).toURL())).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "alice:se@cret@db:5432, db:5432",
        "'mongodb://h1,[::1]:27017/shop', 'h1,[::1]:27017'",
        "jdbc:postgresql://db:5432/shop?password=secret, db:5432",
        "jdbc:sqlserver://db:1433;password=secret, db:1433",
        "jdbc:sqlserver://db;password=se@cret, db",
        "/relative/path,",
        "'',"
    })
    void readsTextThatIsNoUri(String address, String expected) {
        assertThat(HostAndPort.of(address)).isEqualTo(expected);
    }
}
