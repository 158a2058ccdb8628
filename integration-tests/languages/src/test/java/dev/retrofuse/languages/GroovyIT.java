package dev.retrofuse.languages;

import static dev.retrofuse.languages.Rules.methods;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import groovy.lang.GroovyShell;
import org.junit.jupiter.api.Test;

/** Groovy compiles these as they run, so their loader has no class files. */
@UnderAgent
class GroovyIT {
    @Test
    @Given("protect: [{name: stock, method: 'Stock#*', fallbacks: [value: none]}]")
    void aWildcardTakesOnlyWhatWasWrittenSoTheBreakerOpens() {
        Object last = new GroovyShell().evaluate("""
                @groovy.transform.Canonical
                class Stock {
                    String warehouse = 'north'
                    String level(String item, int days = 1) { [item].each { throw new IOException(warehouse) } }
                }
                def stock = new Stock()
                (1..6).collect { stock.warehouse = stock.warehouse; stock.level('nails') }.last()
                """);

        assertThat(last).isEqualTo("none");
        assertThat(methods("stock")).containsExactly("Stock#level(String, int)");
        assertThat(summary("stock")).isEqualTo("OPEN 5 failed 1 rejected");
    }

    @Test
    @Given("protect: [{name: trait, method: 'Quoting#quote', fallbacks: [value: spare]}]")
    void aTraitsMethodIsProtectedInEachClassThatHasIt() {
        Object quote = new GroovyShell().evaluate("""
                trait Quoting { String quote(String item) { throw new IOException(item) } }
                class Broker implements Quoting {}
                new Broker().quote('tin')
                """);

        assertThat(quote).isEqualTo("spare");
        assertThat(summary("trait")).isEqualTo("CLOSED 1 failed");
    }

    @Test
    @Given("""
            protect:
              - {name: spaces, method: 'Report#`send it now`', fallbacks: [value: later]}
              - {name: title, method: 'Report#getTitle'}
            """)
    void anExactNameMayHaveSpacesOrBeAGeneratedOne() {
        Object outcome = new GroovyShell().evaluate("""
                class Report {
                    String title = 'sales'
                    String 'send it now'() { throw new IOException() }
                }
                new Report().getTitle() + ' ' + new Report().'send it now'()
                """);

        assertThat(outcome).isEqualTo("sales later");
        assertThat(summary("title")).isEqualTo("CLOSED 1 ok");
    }
}
