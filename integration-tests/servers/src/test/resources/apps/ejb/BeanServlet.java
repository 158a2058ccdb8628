package shop;

import jakarta.annotation.security.DeclareRoles;
import jakarta.ejb.EJB;
import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.*;
import java.io.IOException;
import java.util.Map;

@WebServlet("/beans/*")
@DeclareRoles("buyer")
public class BeanServlet extends HttpServlet {
    @Inject Ledger ledger;
    @Inject Checkout checkout;
    @Inject CdiPrices cdi;
    @Inject EjbPrices ejb;
    @EJB Catalog local;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        if (request.getHeader("Authorization") != null && request.getUserPrincipal() == null) {
            request.login("buyer", "password");
        }
        String[] path = request.getPathInfo().split("/");
        Object bean = Map.of("ledger", ledger, "checkout", checkout, "cdi", cdi, "ejb", ejb, "local", local).get(path[1]);
        response.getWriter().print(Answers.of(bean, path[2]));
    }
}
