package dev.retrofuse.agent.link.reflect;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemberTest {
    @SuppressWarnings("UnusedMethod")
    static class Base {
        private void spare() {}

        void shared() {}
    }

    @SuppressWarnings("UnusedMethod")
    static class Heir extends Base {
        private void spare() {}

        @Override
        void shared() {}
    }

    static Class<?> ownerOf(String name, Class<?> caller) {
        return Member.named(Heir.class, name, caller).get(0).owner;
    }

    @Test
    void aClassSeesItsOwnPrivateMethodWhateverItsSubclassDeclares() {
        assertThat(ownerOf("spare", Base.class)).isEqualTo(Base.class);
        assertThat(ownerOf("spare", Heir.class)).isEqualTo(Heir.class);
    }

    @Test
    void anOverrideStillWins() {
        assertThat(ownerOf("shared", Base.class)).isEqualTo(Heir.class);
    }
}
