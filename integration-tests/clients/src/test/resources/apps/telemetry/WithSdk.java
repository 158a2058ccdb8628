import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.testing.exporter.InMemoryMetricReader;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.*;
import java.util.concurrent.*;

/** Makes its SDK the global one only when it is told to, long after the API has loaded. */
public class WithSdk {
    static final InMemorySpanExporter SPANS = InMemorySpanExporter.create();
    static final InMemoryMetricReader METRICS = InMemoryMetricReader.create();
    static final OpenTelemetrySdk SDK = OpenTelemetrySdk.builder()
            .setTracerProvider(SdkTracerProvider.builder().addSpanProcessor(SimpleSpanProcessor.create(SPANS)).build())
            .setMeterProvider(SdkMeterProvider.builder().registerMetricReader(METRICS).build())
            .build();

    public static void main(String[] arguments) throws Exception {
        for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
            String command = in.nextLine();
            if (command.equals("register")) {
                GlobalOpenTelemetry.set(SDK);
                System.out.println("registered");
            } else {
                System.out.println(command.equals("metrics") ? metrics() : trace(command));
            }
        }
    }

    static String trace(String call) throws Exception {
        Span span = SDK.getTracer("app").spanBuilder(call).startSpan();
        Object answer;
        try (Scope current = span.makeCurrent()) {
            answer = call.equals("slow") ? Prices.slow() : call.equals("later") ? Prices.later() : Prices.fetch(call);
        }
        answer = answer instanceof Future ? ((Future<?>) answer).get() : answer;
        span.end();
        Map<String, Object> attributes = new TreeMap<>();
        List<String> events = new ArrayList<>();
        SPANS.getFinishedSpanItems().get(0).getAttributes().forEach((key, value) -> attributes.put(key.getKey(), value));
        SPANS.getFinishedSpanItems().get(0).getEvents().forEach(event -> events.add(event.getName()));
        SPANS.reset();
        return (answer + " " + attributes + " " + events).replace("retrofuse.", "");
    }

    static List<String> metrics() {
        List<String> series = new ArrayList<>();
        METRICS.collectAllMetrics().forEach(metric -> {
            metric.getDoubleSumData().getPoints().forEach(point ->
                    series.add("sum " + metric.getName() + new ArrayList<>(point.getAttributes().asMap().values()) + point.getValue()));
            metric.getDoubleGaugeData().getPoints().forEach(point ->
                    series.add("gauge " + metric.getName() + new ArrayList<>(point.getAttributes().asMap().values()) + point.getValue()));
        });
        return series;
    }
}
