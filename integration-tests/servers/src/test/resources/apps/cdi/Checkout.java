package shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;

@ApplicationScoped
public class Checkout {
    @Inject Ledger ledger;
    @Inject CdiPrices prices;
    private volatile String reservation;

    @Transactional
    public void buy() {
        ledger.write();
        reservation = prices.reserve();
    }

    public String reservation() { return reservation; }
}
