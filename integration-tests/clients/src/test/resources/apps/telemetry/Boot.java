import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@Configuration
@EnableAutoConfiguration
@RestController
public class Boot {
    public static void main(String[] arguments) {
        SpringApplication.run(Boot.class, arguments);
    }

    @GetMapping("/price/{region}")
    public String price(@PathVariable("region") String region) throws Exception {
        return region.equals("slow") ? Prices.slow() : Prices.fetch(region);
    }
}
