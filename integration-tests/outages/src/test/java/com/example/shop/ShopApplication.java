package com.example.shop;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** An ordinary app, which sets no timeout and knows nothing of the agent. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public class ShopApplication {
    private final HikariDataSource pool;
    private final JdbcTemplate database;
    private final RestClient prices;

    ShopApplication(HikariDataSource pool, RestClient.Builder clients, Environment settings) {
        this.pool = pool;
        this.database = new JdbcTemplate(pool);
        this.prices =
                clients.baseUrl(settings.getRequiredProperty("prices.url")).build();
    }

    public static void main(String[] arguments) {
        SpringApplication.run(ShopApplication.class, arguments);
        System.out.println("ready");
    }

    @GetMapping("/about")
    String about() {
        return "A shop.";
    }

    @GetMapping("/orders")
    String orders() {
        return database.queryForObject("select 'No orders.' from pg_sleep(0.005)", String.class);
    }

    @GetMapping("/report")
    String report() {
        return database.queryForObject("select 'A report.' from pg_sleep(3)", String.class);
    }

    @GetMapping("/prices")
    String prices() {
        return prices.get().retrieve().body(String.class);
    }

    @GetMapping("/connections-in-use")
    int connectionsInUse() {
        return pool.getHikariPoolMXBean().getActiveConnections();
    }

    @ExceptionHandler
    ResponseEntity<String> failed(RuntimeException failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        return ResponseEntity.status(503).body(cause.getClass().getSimpleName());
    }
}
