package traced;

public class Prices {
    int runs;

    public String fetch(boolean down) throws Exception {
        runs++;
        if (down) {
            throw new IllegalStateException("down");
        }
        String api = "io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.";
        Class<?> span = Class.forName(api + "Span");
        Object context = span.getMethod("getSpanContext").invoke(span.getMethod("current").invoke(null));
        return "in a span: " + Class.forName(api + "SpanContext").getMethod("isValid").invoke(context);
    }

    private String spare() {
        return "spare after " + runs + " runs";
    }
}
