public class ShopException extends RuntimeException {
    public enum Code {
        TRY_LATER
    }

    public ShopException(Code code, Throwable cause) {
        super(code.name(), cause);
    }
}
