package war;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.CircuitBreaker;
import dev.retrofuse.CircuitOpenException;
import java.io.IOException;
import java.time.Year;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import javax.servlet.annotation.WebServlet;
import javax.servlet.http.*;

@WebServlet("/*")
public class Shop extends HttpServlet {
    private final Prices prices = new Prices();
    private final Prices.Quote key = new Prices.Quote("key");
    private final CompletableFuture<Void> heard = new CompletableFuture<>();

    /** The listener is never removed, and even so must not keep the app alive. */
    @Override
    public void init() {
        BreakerRegistry.global().addListener((breaker, from, to, cause) -> heard.complete(null));
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter().println(request.getPathInfo().equals("/healthy") ? healthy() : outage());
    }

    private String healthy() {
        boolean ownApi = BreakerRegistry.class.getClassLoader() == Shop.class.getClassLoader();
        return prices.byCache(key) + " " + prices.elsewhere() + ", own API: " + ownApi;
    }

    private String outage() {
        prices.down = true;
        try {
            prices.once(key);
            return Arrays.asList(prices.byMethod(), prices.byValue(), prices.byCache(key), prices.byOperator(),
                    prices.once(key), prices.later().join(), Year.parse("never"), rejection()).toString();
        } catch (Prices.Outage unprotected) {
            return "the outage";
        }
    }

    private String rejection() {
        try {
            return prices.bare().toString();
        } catch (Prices.Outage first) {
            return rejection();
        } catch (CircuitOpenException open) {
            CircuitBreaker breaker = BreakerRegistry.global().find(open.breakerName()).get();
            String state = breaker.state().name();
            breaker.reset();
            heard.join();
            return state;
        }
    }
}
