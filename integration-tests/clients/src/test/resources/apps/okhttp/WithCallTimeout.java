import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

public class WithCallTimeout extends OkHttp {
    public WithCallTimeout(int port) {
        super(port);
    }

    public Future<String> callTimeout() {
        return enqueue(client.newBuilder().callTimeout(50, TimeUnit.MILLISECONDS).build().newCall(request));
    }
}
