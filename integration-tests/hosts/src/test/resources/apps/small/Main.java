package small;

import java.io.IOException;

public class Main {
    enum Kind { INVOICE }

    static class Price {
        double amount;
        String label;
        Kind kind;
    }

    static Price fetch(boolean down) throws IOException {
        if (down) {
            throw new IOException("down");
        }
        return new Price();
    }

    public static void main(String[] arguments) {
        try {
            System.out.println(fetch(false).amount);
            Price price = fetch(true);
            System.err.println("seen " + price.amount + " " + price.label.equals("çay ☕") + " " + price.kind);
        } catch (IOException unprotected) {
            System.err.println("seen the outage");
        }
        System.exit(7);
    }
}
