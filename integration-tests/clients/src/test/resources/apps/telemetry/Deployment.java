import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.testing.exporter.InMemoryMetricReader;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import org.springframework.context.support.GenericApplicationContext;

/** An app whose meter registry and OpenTelemetry are Spring beans. It ends once both have the agent's metrics. */
public class Deployment implements Callable<String> {
    @Override
    public String call() throws Exception {
        LoggerFactory.getLogger("app").info("deployed");
        // Subclasses, so that they belong to this app even where their libraries are shared.
        MeterRegistry meters = new SimpleMeterRegistry() {};
        InMemoryMetricReader metrics = InMemoryMetricReader.create();
        SdkMeterProvider provider = SdkMeterProvider.builder().registerMetricReader(metrics).build();
        provider.get("app").gaugeBuilder("own").buildWithCallback(gauge -> gauge.record(1));
        OpenTelemetrySdk sdk = OpenTelemetrySdk.builder()
                .setMeterProvider(provider)
                .setTracerProvider(SdkTracerProvider.builder()
                        .addSpanProcessor(SimpleSpanProcessor.create(InMemorySpanExporter.create()))
                        .build())
                .build();
        try (GenericApplicationContext context = new GenericApplicationContext()) {
            context.getBeanFactory().registerSingleton("meters", meters);
            context.getBeanFactory().registerSingleton("sdk", sdk);
            context.refresh();
            Span span = sdk.getTracer("app").spanBuilder("request").startSpan();
            try (Scope current = span.makeCurrent()) {
                Prices.fetch("down");
            }
            while (meters.find("retrofuse.breaker.state").gauge() == null || metrics.collectAllMetrics().size() < 10) {
                Thread.sleep(20);
            }
            return ((ReadableSpan) span).toSpanData().getAttributes().toString();
        } finally {
            provider.close();
        }
    }
}
