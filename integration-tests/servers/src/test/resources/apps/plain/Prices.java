package shop;

public class Prices {
    public String price() { return Upstream.fetch(); }
    public String stock() { return Upstream.fetch(); }

    private String spare() { return "spare"; }
}
