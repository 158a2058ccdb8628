package shop;

import jakarta.inject.Inject;
import jakarta.ws.rs.*;
import java.util.Map;

@Path("shop")
public class ShopResource {
    @Inject Ledger ledger;
    @Inject Checkout checkout;
    @Inject CdiPrices cdi;

    @GET
    @Path("plain/{method}")
    public String plain(@PathParam("method") String method) { return Answers.of(new Prices(), method); }

    @GET
    @Path("beans/{bean}/{method}")
    public String bean(@PathParam("bean") String bean, @PathParam("method") String method) {
        return Answers.of(Map.of("ledger", ledger, "checkout", checkout, "cdi", cdi).get(bean), method);
    }
}
