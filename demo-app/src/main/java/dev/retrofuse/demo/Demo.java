package dev.retrofuse.demo;

import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code demo-app/run} starts, with the service's jar, the agent's jar, the config, and the user's flags. */
public final class Demo {
    private static final String KEEP_RUNNING = "--keep-running";
    private static final Pattern DASHBOARD = Pattern.compile("dashboard at (\\S+)");
    private static final Pattern OPENING = Pattern.compile("CLOSED -> .*");

    private Demo() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        boolean keepRunning = arguments.length == 4 && arguments[3].equals(KEEP_RUNNING);
        if (arguments.length != 3 && !keepRunning) {
            System.err.println("usage: demo-app/run [" + KEEP_RUNNING + "]");
            System.exit(2);
        }
        String flag = "-javaagent:" + arguments[1] + "=";
        System.out.printf(
                "%c answered   %c answered by a fallback   %c error   %c no answer within 1 s%n",
                Answer.LIVE.mark, Answer.FALLBACK.mark, Answer.ERROR.mark, Answer.NONE.mark);
        showHang(arguments[0], flag + "auto");
        showFailure(arguments[0], flag + arguments[2], keepRunning);
    }

    private static void showHang(String jar, String flag) throws IOException, InterruptedException, ExecutionException {
        System.out.printf(
                "%nA HANG. A price service's upstream stops answering for %d s. /about does not need it.%n",
                Hang.SECONDS);
        try (Service service = new Service(jar)) {
            System.out.printf("%nWithout the agent");
            Hang.play(service);
        }
        try (Service service = new Service(jar, flag)) {
            System.out.printf("%nWith %s", flag);
            Hang.play(service);
            Matcher opening = OPENING.matcher(service.readLog());
            if (opening.find()) {
                System.out.println("  The agent's log: " + opening.group());
            }
        }
    }

    private static void showFailure(String jar, String flag, boolean keepRunning)
            throws IOException, InterruptedException {
        System.out.printf(
                "%nA FAILURE. The upstream fails for %d of %d requests. A config file adds a fallback.%n",
                Outage.SICK_REQUESTS, Outage.REQUESTS);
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
