package shop;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.security.*;
import jakarta.ejb.*;
import jakarta.inject.Inject;

/** Called through a business interface, so its view is no subclass of it. */
@Stateless
@PermitAll
public class LocalPrices implements Catalog {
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

    private String spare() { return spare; }
}
