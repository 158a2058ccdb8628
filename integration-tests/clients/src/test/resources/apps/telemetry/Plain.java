import java.util.Scanner;

/** Knows nothing of telemetry. */
public class Plain {
    public static void main(String[] arguments) throws Exception {
        for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
            System.out.println(request(in.nextLine()));
        }
    }

    static String request(String call) throws Exception {
        return call.equals("later") ? Prices.later().get() : Prices.fetch(call);
    }
}
