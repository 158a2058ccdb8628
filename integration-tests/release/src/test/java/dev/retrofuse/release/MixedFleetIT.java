package dev.retrofuse.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rolling upgrade: both versions in one fleet. */
class MixedFleetIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"RELEASED, TODAY", "TODAY, RELEASED"})
    void oneVersionsVotesOpenTheOthersBreakers(Version voting, Version hearing) throws Exception {
        Path classes = Fixtures.compileShop(folder);
        try (Redis redis = new Redis(folder);
                RunningShop voter = new RunningShop(classes, voting, voting, redis.fleet(0))) {
            voter.ask("down");
            voter.ask("region stored:443");
            await().until(() -> !redis.ask(0, "keys", "*:votes").isEmpty());

            try (RunningShop listener = new RunningShop(classes, hearing, hearing, redis.fleet(0))) {
                listener.awaitAnswer("region stored:443", "open regions[stored:443]");

                assertThat(listener.ask("region published")).startsWith("published");
                voter.ask("region published");
                listener.awaitAnswer("region published", "open regions[published]");
                assertThat(listener.page("status")).contains("\"trigger\":\"fleet\"");
            }
        }
    }
}
