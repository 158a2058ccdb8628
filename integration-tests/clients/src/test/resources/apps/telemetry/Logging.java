import java.util.Scanner;
import org.slf4j.LoggerFactory;

/** Loads SLF4J at once, and configures and starts it only when it is told to. */
public class Logging {
    public static void main(String[] arguments) throws Exception {
        Class.forName("org.slf4j.LoggerFactory");
        for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
            String command = in.nextLine();
            if (command.equals("start")) {
                System.setProperty("org.slf4j.simpleLogger.logFile", "app.log");
                System.setProperty("log4j2.configurationFile", "app-log4j2.properties");
                LoggerFactory.getLogger("app").info("started");
            }
            System.out.println(Prices.fetch(command));
        }
    }
}
