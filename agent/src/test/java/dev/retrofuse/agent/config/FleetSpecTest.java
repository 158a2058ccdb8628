package dev.retrofuse.agent.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FleetSpecTest {
    @Test
    void aPasswordThatACommaHasSplitDoesNotShow() {
        assertThat(Configs.errors("protect: []\nfleet: {url: redis://u:S3,CRET@127.0.0.1:1, group: g}"))
                .contains("put it in quotes")
                .doesNotContain("S3", "CRET");
    }
}
