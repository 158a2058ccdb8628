package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import org.junit.jupiter.api.Test;
import org.springframework.data.domain.PageImpl;

/** A library's class, whose constructors check, convert and pass on what they are given. */
@UnderAgent
class SpringDataValueIT {
    PageImpl<Long> search() {
        throw new IllegalStateException("down");
    }

    @Test
    @Given("protect: [{method: TEST#search, fallbacks: [value: {content: [4, 2], total: 9}]}]")
    void aPageIsWhole() {
        PageImpl<Long> page = search();

        assertThat(page.getContent()).containsExactly(4L, 2L);
        assertThat(page.getTotalElements()).isEqualTo(9);
        assertThat(page.getPageable().isUnpaged()).isTrue();
    }
}
