package tour;

import java.net.URI;
import java.util.concurrent.CompletableFuture;

class Shapes {
    static volatile boolean down;

    static String answer() {
        if (down) {
            throw new IllegalStateException("down");
        }
        return "up";
    }

    static URI blank() {
        return URI.create("jdk");
    }

    static class Plain {
        String fetch() { return answer(); }
        private String spare() { return "private"; }
    }

    public interface Remote {
        String fetch();
    }

    interface Defaulted {
        default String fetch() { return answer(); }
    }

    interface Source<K> {
        String fetch(K key);
    }

    static class ByName implements Source<String> {
        public String fetch(String key) { return answer(); }
    }

    static class Ancestor {
        String fetch() { return answer(); }
    }

    static class Heir extends Ancestor {}

    static class Slow {
        String fetch() { return answer(); }
    }

    static class Async {
        CompletableFuture<String> fetch() { return CompletableFuture.supplyAsync(Shapes::answer); }
    }
}
