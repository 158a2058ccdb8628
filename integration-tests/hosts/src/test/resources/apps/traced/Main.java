package traced;

public class Main {
    public static void main(String[] arguments) throws Exception {
        System.out.println(new Prices().fetch(false));
        try {
            System.err.println("seen " + new Prices().fetch(true));
        } catch (IllegalStateException down) {
            System.err.println("seen the outage");
        }
    }
}
