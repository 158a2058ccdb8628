package dev.retrofuse.benchmarks.boot;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** About the smallest real Spring Boot app: Tomcat, and one page that asks H2 through Hikari. */
@SpringBootApplication
@RestController
public class BootApp {
    private final JdbcTemplate database;

    public BootApp(JdbcTemplate database) {
        this.database = database;
    }

    public static void main(String[] arguments) {
        SpringApplication.run(BootApp.class, arguments);
    }

    @GetMapping("/")
    public String answer() {
        return String.valueOf(database.queryForObject("select 42", Integer.class));
    }
}
