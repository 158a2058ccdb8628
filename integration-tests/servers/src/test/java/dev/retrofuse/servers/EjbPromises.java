package dev.retrofuse.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** For a server with EJBs. It checks roles on those, and not on CDI beans. */
interface EjbPromises extends BeanPromises {
    @Override
    default List<String> beans() {
        return List.of("cdi", "ejb", "local");
    }

    @Override
    default Map<String, String> denials() {
        return Map.of("ejb", "jakarta.ejb.EJBAccessException", "local", "jakarta.ejb.EJBAccessException");
    }

    @Test
    default void anAsynchronousCallCountsOnce() throws Exception {
        assertThat(call("ejb", "later")).isEqualTo("live");
        assertThat(app().calls("ejb-later")).isEqualTo("1 successful, 0 failed, 0 rejected");

        app().upstream.setDown(true);
        assertThat(call("ejb", "later")).isEqualTo("threw jakarta.ejb.EJBException");
        assertThat(app().calls("ejb-later")).isEqualTo("1 successful, 1 failed, 0 rejected");
    }
}
