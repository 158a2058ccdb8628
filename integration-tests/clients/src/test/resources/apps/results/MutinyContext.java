import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;

/** The subscriber's context reaches the source. Mutiny has had one since 1.3. */
public class MutinyContext {
    public static class UniValue extends Mutiny.UniValue {
        private volatile String user;

        public Uni<String> fetch() {
            return Mutiny.task(this).withContext((task, context) -> {
                user = context.getOrElse("user", () -> "nobody");
                return task;
            });
        }

        Object ownPromise() {
            fetch().subscribe().with(Context.of("user", "ann"), value -> {}).cancel();
            sources.clear();
            return user.equals("ann") && super.ownPromise().equals(true);
        }
    }

    public static class MultiStream extends Mutiny.MultiStream {
        private volatile String user;

        public Multi<String> fetch() {
            return Mutiny.task(this).toMulti().withContext((task, context) -> {
                user = context.getOrElse("user", () -> "nobody");
                return task;
            });
        }

        Object ownPromise() {
            fetch().subscribe().with(Context.of("user", "ann"), value -> {}).cancel();
            sources.clear();
            return user.equals("ann") && super.ownPromise().equals(true);
        }
    }
}
