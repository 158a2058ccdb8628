import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.prometheus.PrometheusConfig;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import java.util.Scanner;

/** Sets the global registry up step by step, as it is told to. */
public class Metered {
    public static void main(String[] arguments) throws Exception {
        PrometheusMeterRegistry latest = null;
        for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
            String command = in.nextLine();
            if (command.equals("tag")) {
                Metrics.globalRegistry.config().commonTags("team", "shop");
            } else if (command.equals("export")) {
                Metrics.addRegistry(latest = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
            } else if (command.equals("meter")) {
                Meter meter = Metrics.globalRegistry.find("retrofuse.breaker.calls").tags("name", "prices[eu]", "outcome", "successful").meter();
                System.out.print(meter == null ? null : System.identityHashCode(meter));
            } else if (command.equals("scrape")) {
                System.out.print(latest.scrape().replace('\n', ' '));
            } else {
                Prices.fetch(command);
            }
            System.out.println();
        }
    }
}
