package shop;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.security.RolesAllowed;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;

@ApplicationScoped
public class CdiPrices {
    @Inject Ledger ledger;
    private String spare;

    @PostConstruct
    void prepare() { spare = "the real bean's spare"; }

    public String price() { return Upstream.fetch(); }

    @Transactional
    public String order() {
        ledger.write();
        return Upstream.fetch();
    }

    @Transactional
    public String reserve() { return Upstream.fetch(); }

    @RolesAllowed("buyer")
    public String discount() { return Upstream.fetch(); }

    @RolesAllowed("buyer")
    public String invoice() { return Upstream.fetch(); }

    private String spare() { return spare; }
}
