package bundle;

import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

public class Activator implements BundleActivator {
    interface Prices {
        String fetch(boolean down);
    }

    static class Remote implements Prices {
        public String fetch(boolean down) {
            if (down) {
                throw new IllegalStateException("down");
            }
            return "up";
        }

        private String spare() { return "spare"; }
    }

    static class Quote {
        int amount;
    }

    Quote quote() { throw new IllegalStateException("down"); }

    @Override
    public void start(BundleContext context) {
        System.out.println(new Remote().fetch(false));
        try {
            System.err.println("seen " + new Remote().fetch(true) + " " + quote().amount);
        } catch (IllegalStateException down) {
            System.err.println("seen the outage");
        }
    }

    @Override
    public void stop(BundleContext context) {}
}
