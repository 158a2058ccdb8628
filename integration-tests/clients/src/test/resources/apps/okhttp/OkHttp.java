import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import retrofit2.Retrofit;
import retrofit2.http.GET;

public class OkHttp {
    public interface Prices {
        @GET("prices")
        retrofit2.Call<ResponseBody> all();
    }

    final OkHttpClient client = new OkHttpClient.Builder()
            .connectTimeout(0, TimeUnit.SECONDS)
            .readTimeout(0, TimeUnit.SECONDS)
            .build();
    final Request request;
    private final Prices prices;

    public OkHttp(int port) {
        String server = "http://shop:hunter2@127.0.0.1:" + port + "/";
        request = new Request.Builder().url(server + "prices?token=hunter2").build();
        prices = new Retrofit.Builder().baseUrl(server).client(client).build().create(Prices.class);
    }

    public String execute() throws IOException {
        return read(client.newCall(request).execute());
    }

    public Future<String> enqueue() {
        return enqueue(client.newCall(request));
    }

    public String retrofit() throws IOException {
        return prices.all().execute().body().string();
    }

    public Future<String> cancelled() {
        Call call = client.newCall(request);
        Future<String> answer = enqueue(call);
        call.cancel();
        return answer;
    }

    public String readTimeout() throws IOException {
        return read(client.newBuilder().readTimeout(50, TimeUnit.MILLISECONDS).build().newCall(request).execute());
    }

    static Future<String> enqueue(Call call) {
        CompletableFuture<String> answer = new CompletableFuture<>();
        call.enqueue(new Callback() {
            @Override
            public void onResponse(Call answered, Response response) {
                try {
                    answer.complete(read(response));
                } catch (IOException e) {
                    answer.completeExceptionally(e);
                }
            }

            @Override
            public void onFailure(Call failed, IOException e) {
                answer.completeExceptionally(failed == call ? e : new AssertionError("told of " + failed));
            }
        });
        return answer;
    }

    private static String read(Response response) throws IOException {
        String body = response.body().string();
        if (!response.isSuccessful()) {
            throw new IOException(body);
        }
        return body;
    }
}
