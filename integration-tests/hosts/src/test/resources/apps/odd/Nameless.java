package odd;

public class Nameless {
    public static int divide(int by) { return 6 / by; }
}
