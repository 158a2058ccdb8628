package dev.retrofuse.demo;

import java.io.IOException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code demo-app/run} starts, with the service's jar, the agent's jar, the config, and the user's flags. */
public final class Demo {
    private static final String KEEP_RUNNING = "--keep-running";
    private static final Pattern DASHBOARD = Pattern.compile("dashboard at (\\S+)");

    private Demo() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean keepRunning = arguments.length == 4 && arguments[3].equals(KEEP_RUNNING);
        if (arguments.length != 3 && !keepRunning) {
            System.err.println("usage: demo-app/run [" + KEEP_RUNNING + "]");
            System.exit(2);
        }
        String jar = arguments[0];
        String flag = "-javaagent:" + arguments[1] + "=" + arguments[2];

        System.out.println(Outage.REQUESTS + " requests to a price service, whose upstream is down for "
                + Outage.SICK_REQUESTS + " of them.");
        System.out.printf(
                "%c live price   %c fallback price   %c error%n",
                Answer.LIVE.mark, Answer.FALLBACK.mark, Answer.ERROR.mark);
        Outage without;
        try (Service service = new Service(jar)) {
            without = show("Without the agent", service);
        }
        try (Service service = new Service(jar, flag)) {
            compare(without, show("With " + flag, service));
            if (keepRunning) {
                repeatUntilStopped(service);
            }
        }
    }

    private static Outage show(String title, Service service) throws IOException, InterruptedException {
        System.out.printf("%n%s", title);
        Outage outage = Outage.play(service, new Timeline());
        System.out.println();
        return outage;
    }

    private static void compare(Outage without, Outage with) {
        System.out.println();
        row("", "without", "with");
        row("requests answered", without.answered, with.answered);
        row("errors", without.errors, with.errors);
        row("calls to the sick upstream", without.callsToSickUpstream, with.callsToSickUpstream);
    }

    private static void repeatUntilStopped(Service service) throws IOException, InterruptedException {
        System.out.println();
        Matcher dashboard = DASHBOARD.matcher(service.readLog());
        if (dashboard.find()) {
            System.out.println("Dashboard    " + dashboard.group(1));
        }
        System.out.println("A price      " + service.address + "/prices/kettle");
        System.out.println("Breakers     " + service.address + "/breakers");
        System.out.println("jconsole     the local process demo-app.jar, MBeans, dev.retrofuse");
        System.out.println("Agent's log  " + service.log);
        System.out.println("The outage repeats until Ctrl-C.");
        while (true) {
            Outage.play(service, (phase, answer) -> {});
        }
    }

    private static void row(String name, Object without, Object with) {
        System.out.printf(Locale.ROOT, "%-28s%8s%7s%n", name, without, with);
    }
}
