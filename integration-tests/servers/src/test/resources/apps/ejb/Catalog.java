package shop;

@jakarta.ejb.Local
public interface Catalog {
    String price();
    String order();
    String discount();
    String invoice();
}
