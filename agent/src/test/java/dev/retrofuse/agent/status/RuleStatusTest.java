package dev.retrofuse.agent.status;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RuleStatusTest {
    private final RuleStatus status = new RuleStatus("wide");

    @Test
    void manyProblemsOfOneKindDoNotHideAnother() {
        for (int i = 0; i < 150; i++) {
            status.weavingProblem("a.B#m" + i + "(int, long) is inline: its callers are not protected");
            status.problem("key: a.Type" + i + " has no equals");
        }
        status.failure("a.B#run() cannot be woven: it is native");
        status.problem("key: the method changes an object in its cache key");

        assertThat(status.problems())
                .hasSize(204)
                .contains(
                        "a.B#run() cannot be woven: it is native", "key: the method changes an object in its cache key")
                .filteredOn(problem -> problem.contains("more like this"))
                .hasSize(2);
    }

    @Test
    void theKindsAreBoundedTooUntilTheyAreForgotten() {
        for (int i = 1; i < 80; i++) {
            status.warning("x".repeat(i));
        }
        assertThat(status.problems())
                .hasSize(51)
                .allMatch(status::isWarning)
                .last()
                .asString()
                .contains("more kinds");

        status.forgetLinkProblems();
        status.warning("new");
        assertThat(status.problems()).containsExactly("new");
    }
}
