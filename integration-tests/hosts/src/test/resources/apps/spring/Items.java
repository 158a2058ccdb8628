package spring;

import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.repository.query.Query;
import org.springframework.data.repository.CrudRepository;

/** Its table was never made, so only the queries that need none work. */
public interface Items extends CrudRepository<Items.Item, Long> {
    record Item(@Id Long id) {}

    @Query("select name from item")
    String name();

    @Query("select 'constant'")
    String constant();

    default String unnamed() { return "unnamed"; }
}
