package spring;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.CircuitOpenException;
import java.util.function.Supplier;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.TransactionManager;

@SpringBootApplication
public class Main {
    @Bean
    Orders orders(JdbcTemplate database) {
        database.execute("create table orders (item varchar(20))");
        return new Orders(database, "eu");
    }

    public static void main(String[] arguments) {
        GenericApplicationContext parent = contextWithBackup("parent", null);
        SpringApplication boot = new SpringApplication(Main.class);
        boot.addInitializers(starting -> starting.setParent(parent));
        ConfigurableApplicationContext context = boot.run(arguments);
        Orders orders = context.getBean(Orders.class);
        System.out.println(orders.place("good"));

        show("private", () -> orders.place("bad"));
        show("counts", () -> counts("Orders.place[eu]"));
        show("public", () -> orders.placeOrPark("bad"));
        show("retry", orders::placeAgain);
        show("first", orders::bare);
        show("second", orders::bare);
        show("interface", Proxies.ledgerBehindTwoProxies(context.getBean(JdbcTemplate.class), context.getBean(TransactionManager.class))::book);
        show("interface counts", () -> counts("Ledger.book"));
        Items items = context.getBean(Items.class);
        show("query", items::name);
        show("inherited query", () -> items.count() + " after " + counts("Items.count"));
        show("to a repository", orders::look);

        // Spring lists its contexts by the hash of their ids, so among these some come first.
        for (String id : new String[] {"a", "b", "c", "d", "e", "f"}) {
            GenericApplicationContext sibling = contextWithBackup(id, parent);
            show("beside " + id, orders::ask);
            sibling.close();
        }
        context.close();
        parent.close();
        show("closed", orders::ask);
        contextWithBackup("restarted", null);
        show("restarted", orders::ask);
    }

    private static GenericApplicationContext contextWithBackup(String id, GenericApplicationContext parent) {
        GenericApplicationContext context = new GenericApplicationContext(parent);
        context.setId(id);
        context.registerBean(Backup.class, () -> new Backup("backup of " + id));
        context.refresh();
        return context;
    }

    private static String counts(String breaker) {
        return BreakerRegistry.global().find(breaker)
                .map(found -> found.snapshot().successfulCalls() + " ok " + found.snapshot().failedCalls() + " failed")
                .orElse("none");
    }

    private static void show(String what, Supplier<String> call) {
        try {
            System.err.println("seen " + what + ": " + call.get());
        } catch (CircuitOpenException open) {
            System.err.println("seen " + what + ": " + open.breakerName() + " is open");
        } catch (IllegalStateException | DataAccessException down) {
            System.err.println("seen " + what + ": the outage");
        }
    }
}
