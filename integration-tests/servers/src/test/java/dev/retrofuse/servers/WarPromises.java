package dev.retrofuse.servers;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** For a server that has deployed {@link Apps#withOwnApi}. */
interface WarPromises {
    Deployment app();

    /** False where a WAR's loader asks its parent first, and so gets the copy of the API in the agent's jar. */
    default boolean prefersTheWarsJars() {
        return true;
    }

    @ParameterizedTest
    @ValueSource(strings = {"api", "released-api"})
    default void aWarsOwnApiJarControlsTheBreakersAndCatchesTheRejections(String war) throws Exception {
        assertThat(app().get(war + "/api")).isEqualTo("live, then stock is OPEN; own API: " + prefersTheWarsJars());
    }
}
