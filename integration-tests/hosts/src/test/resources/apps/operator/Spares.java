package operator;

import war.Prices;

public class Spares {
    private final Prices.Quote quote = new Prices.Quote("operator");

    Prices.Quote quote() { return quote; }
}
