package shop;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.security.*;
import jakarta.ejb.*;
import jakarta.inject.Inject;
import java.util.concurrent.Future;

/** Called through its no-interface view, which is a subclass of it. */
@Stateless
@PermitAll
public class EjbPrices {
    @Inject Ledger ledger;
    private String spare;

    @PostConstruct
    void prepare() { spare = "the real bean's spare"; }

    public String price() { return Upstream.fetch(); }

    public String order() {
        ledger.write();
        return Upstream.fetch();
    }

    @RolesAllowed("buyer")
    public String discount() { return Upstream.fetch(); }

    @RolesAllowed("buyer")
    public String invoice() { return Upstream.fetch(); }

    @Asynchronous
    public Future<String> later() { return new AsyncResult<>(Upstream.fetch()); }

    private String spare() { return spare; }
}
