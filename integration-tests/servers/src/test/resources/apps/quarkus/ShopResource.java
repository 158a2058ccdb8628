package shop;

import jakarta.ws.rs.*;

@Path("shop")
public class ShopResource {
    @GET
    @Path("plain/{method}")
    public String plain(@PathParam("method") String method) { return Answers.of(new Prices(), method); }
}
