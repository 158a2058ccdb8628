package modular.hidden;

public class Prices {
    public static class Quote {
        private int amount;

        @Override
        public String toString() { return "quote " + amount; }
    }

    private final String region = "eu";

    public String fetch() { throw new IllegalStateException("down"); }
    public Quote quote() { throw new IllegalStateException("down"); }
    public String bare() { throw new IllegalStateException("down"); }
    private String spare() { return "spare " + region; }
}
