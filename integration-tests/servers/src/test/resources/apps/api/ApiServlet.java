package shop;

import dev.retrofuse.*;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.*;
import java.io.IOException;

/** Forces one of the agent's breakers open through the WAR's own API jar, and catches the rejection by that jar's type. */
@WebServlet("/api")
public class ApiServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Prices prices = new Prices();
        String before = prices.stock();
        CircuitBreaker breaker = BreakerRegistry.global().find("stock").get();
        breaker.forceOpen();
        try {
            prices.stock();
        } catch (CircuitOpenException open) {
            boolean own = open.getClass().getClassLoader() == getClass().getClassLoader();
            response.getWriter().printf("%s, then %s is %s; own API: %s", before, open.breakerName(), breaker.state(), own);
        } finally {
            breaker.reset();
        }
    }
}
