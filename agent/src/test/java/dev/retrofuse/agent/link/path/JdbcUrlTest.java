package dev.retrofuse.agent.link.path;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            jdbc:postgresql://db:5432/shop | db:5432/shop
            jdbc:postgresql://DB.example.com/shop?user=alice@corp&password=hunter@2 | db.example.com/shop
            jdbc:postgresql://a:5432,b:5433/shop?targetServerType=primary | a:5432,b:5433/shop
            jdbc:postgresql://[::1]:5432/shop | [::1]:5432/shop
            jdbc:postgresql:shop | postgresql:shop
            jdbc:postgresql:///shop?password=hunter2 | postgresql
            jdbc:otel:postgresql://db:5432/shop | db:5432/shop
            jdbc:mysql://alice:hunter2@db:3306/shop | db:3306/shop
            jdbc:mysql://alice:hun@ter/2?x;y@db:3306/shop?useSSL=true | db:3306/shop
            jdbc:mysql://alice:hunter;a=b@db:3306/shop | mysql
            jdbc:mysql://address=(host=db)(port=3306)(user=alice)(password=hunter@2)/shop | db:3306/shop
            jdbc:mysql://(host=db,port=3306,user=alice,password=hunter2)/shop | db:3306/shop
            jdbc:mariadb:replication://a,b/shop?password=hunter2 | a,b/shop
            jdbc:sqlserver://db:1433;user=alice;password={hunter@2;x};databaseName=shop | db:1433/shop
            jdbc:sqlserver://db\\main;password=hunter2 | db\\main
            jdbc:sqlserver://;serverName=db;password=hunter2 | sqlserver
            jdbc:oracle:thin:alice/hunter2@db:1521:shop | db:1521:shop
            jdbc:oracle:thin:alice/"hunter@//2"@//db:1521/shop | db:1521/shop
            jdbc:oracle:thin:@tcps://db:1522/shop?password=x@hunter | db:1522/shop
            jdbc:oracle:thin:alice/hunter2@(DESCRIPTION=(ADDRESS=(HOST=db)(PORT=1521))(CONNECT_DATA=(SERVICE_NAME=shop))) | db:1521/shop
            jdbc:oracle:oci:alice/hunter2 | oracle
            jdbc:db2://db:50000/shop:user=alice;password=x@hunter; | db:50000/shop
            jdbc:teradata://db/USER=alice,PASSWORD=x@hunter | db
            jdbc:sybase:Tds:db:5000/shop?password=hunter2 | sybase:Tds:db:5000/shop
            jdbc:h2:mem:shop;USER=alice;PASSWORD=hunter2 | h2:mem:shop
            jdbc:h2:tcp://db/~/shop;PASSWORD=hunter2 | db/~/shop
            jdbc:sqlite:/var/shop.db | sqlite:/var/shop.db
            jdbc:crm:User=alice;Password=x@hunter | crm
            jdbc:crm:alice/hunter2@db | db
            """)
    void namesTheDatabaseAndNeverALogin(String url, String database) {
        assertThat(JdbcUrl.database(url)).isEqualTo(database);
    }

    @Test
    void otherTextIsNoDatabase() {
        assertThat(JdbcUrl.database("select 'jdbc:h2:mem:shop'")).isNull();
    }
}
