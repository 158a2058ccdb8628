package com.example.prices;

/** What a product costs, and who says so. */
final class Price {
    private final String product;
    private final String amount;
    private final String source;

    Price(String product, String amount, String source) {
        this.product = product;
        this.amount = amount;
        this.source = source;
    }

    @Override
    public String toString() {
        return product + " " + amount + " (" + source + ")";
    }
}
