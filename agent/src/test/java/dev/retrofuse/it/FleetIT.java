package dev.retrofuse.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;
import redis.clients.jedis.resps.Tuple;

/** Several real JVMs and a real Redis. Each test uses a host name as a fresh breaker. */
class FleetIT {
    private static final String VOTES = "retrofuse:1:{checkout}:votes";
    private static final String CHANNEL = "retrofuse:1:{checkout}:db0";

    @TempDir
    Path folder;

    private final List<FleetMember> members = new ArrayList<>();
    private RedisServer redis;
    private int barriers;

    @BeforeEach
    void findRedis() {
        redis = new RedisServer(folder);
    }

    @AfterEach
    void stop() {
        if (redis != null) {
            redis.close();
        }
        members.forEach(member -> member.jvm.close());
        members.forEach(FleetMember::close);
    }

    private FleetMember member(String fleet, String more, UnaryOperator<Jvm> setUp) throws IOException {
        members.add(new FleetMember(folder, fleet, more, setUp));
        return members.get(members.size() - 1);
    }

    private FleetMember member(String group, String... options) throws IOException {
        return member("{url: '" + redis.url() + "', group: '" + group + "'}", "", jvm -> jvm.options(options));
    }

    private List<Tuple> storedVotes(String host) {
        try (Jedis client = redis.client()) {
            return client.zrangeWithScores(VOTES, 0, -1).stream()
                    .filter(vote -> vote.getElement().endsWith("[" + host + "]"))
                    .toList();
        }
    }

    /** Returns once the member has heard all that was published before: messages arrive in order. */
    private void drain(FleetMember member) throws IOException {
        String host = "barrier" + barriers++;
        member.ask("call", host);
        try (Jedis client = redis.client()) {
            long expiry = Long.parseLong(client.time().get(0)) * 1000 + 600_000;
            List.of("one", "two")
                    .forEach(voter -> client.publish(CHANNEL, expiry + "|1|" + voter + "|1|pricing[" + host + "]"));
        }
        await().atMost(Duration.ofSeconds(60))
                .until(() -> member.jvm.err().contains("pricing[" + host + "]: CLOSED -> OPEN"));
    }

    @Test
    void aQuorumOpensAJvmThatHasSeenNoFailureAndNothingLessDoes() throws Exception {
        redis.start();
        FleetMember first = member("checkout");
        FleetMember second = member("checkout");
        FleetMember bystander = member("{url: '" + redis.url() + "', group: checkout}", "http: {port: 0}", jvm -> jvm);
        FleetMember stranger = member("checkout}:other *");
        FleetMember observer = member("{url: '" + redis.url() + "', group: checkout}", "mode: observe", jvm -> jvm);
        for (FleetMember member : members) {
            assertThat(member.awaitConnected(true).ask("call", "eu")).isEqualTo("page");
        }

        observer.ask("fail", "eu");
        second.ask("call", "forced");
        second.ask("force", "forced");
        first.ask("fail", "eu");
        await().until(() -> !storedVotes("eu").isEmpty());
        drain(bystander);
        assertThat(bystander.ask("call", "eu"))
                .as("one vote, since an observer has none")
                .isEqualTo("page");

        second.ask("fail", "eu");
        bystander.awaitState("eu", "OPEN");
        bystander.jvm.awaitLog("pricing[eu]: CLOSED -> OPEN (fleet: 2 other JVMs have opened it)");
        assertThat(stranger.ask("call", "eu")).isEqualTo("page");

        List<Tuple> votes = storedVotes("eu");
        FleetMember newcomer = member("checkout").awaitConnected(true);
        assertThat(newcomer.ask("call", "eu")).as("its very first call").isEqualTo("CircuitOpenException");
        drain(newcomer);
        assertThat(storedVotes("eu")).as("none added or prolonged").hasSize(2).isEqualTo(votes);
        assertThat(storedVotes("forced")).isEmpty();
        try (Jedis client = redis.client()) {
            assertThat(client.keys("*"))
                    .isNotEmpty()
                    .allMatch(key -> key.startsWith("retrofuse:1:") && client.pttl(key) != -1);
        }

        Child status = Jvm.in(folder).run("-jar", Jvm.AGENT_JAR.toString(), "status", "" + bystander.jvm.pid());
        assertThat(status.out()).contains("Fleet checkout: connected", "fleet: 2 other JVMs have opened it");
        Matcher address = Pattern.compile("http://127.0.0.1:\\d+").matcher(bystander.jvm.err());
        assertThat(address.find()).isTrue();
        assertThat(get(address.group() + "/status"))
                .contains(
                        "\"fleet\":{\"group\":\"checkout\",\"quorum\":2,\"connected\":true}", "\"trigger\":\"fleet\"");
        assertThat(get(address.group() + "/metrics"))
                .contains(
                        "retrofuse_fleet_connected{group=\"checkout\"} 1",
                        "retrofuse_breaker_opened_by_fleet{name=\"pricing[eu]\"} 1");
    }

    @Test
    void oneSickJvmOpensNobodyAndAfterARealOutageAllCloseAndStayClosed() throws Exception {
        redis.start();
        FleetMember sick = member("checkout", "-Dwait=1h");
        FleetMember flapping = member("checkout", "-Dwait=300ms");
        FleetMember bystander = member("checkout", "-Dwait=300ms");
        members.forEach(member -> member.awaitConnected(true));
        bystander.ask("call", "eu");

        for (int probe = 0; probe < 3; probe++) {
            flapping.ask("fail", "eu");
            flapping.awaitState("eu", "HALF_OPEN");
        }
        drain(bystander);
        assertThat(bystander.jvm.err()).doesNotContain("pricing[eu]");

        sick.ask("fail", "eu");
        await().atMost(Duration.ofSeconds(60)).until(() -> {
            flapping.ask("fail", "eu");
            return bystander.jvm.err().contains("pricing[eu]: CLOSED -> OPEN (fleet");
        });
        for (FleetMember member : List.of(flapping, bystander)) {
            member.awaitState("eu", "HALF_OPEN");
            drain(member);
            assertThat(member.ask("call", "eu")).isEqualTo("page");
        }

        // The sick JVM's vote is still live, and is read again after this; but it has been acted on.
        try (Jedis client = redis.client()) {
            client.zadd(VOTES, Long.parseLong(client.time().get(0)) * 1000.0 + 600_000, "1|third|1|pricing[eu]");
            client.zadd(VOTES, Long.parseLong(client.time().get(0)) * 1000.0 + 600_000, "1|third|2|pricing[reread]");
            client.zadd(VOTES, Long.parseLong(client.time().get(0)) * 1000.0 + 600_000, "1|fourth|2|pricing[reread]");
            bystander.ask("call", "reread");
            client.clientKill(new ClientKillParams().type(ClientType.PUBSUB));
        }
        await().atMost(Duration.ofSeconds(60))
                .until(() -> bystander.jvm.err().contains("pricing[reread]: CLOSED -> OPEN"));
        bystander.awaitConnected(true);
        assertThat(bystander.jvm.err().lines().filter(line -> line.contains("pricing[eu]: CLOSED -> OPEN")))
                .hasSize(1);
    }

    @Test
    void withRedisAbsentKilledPausedOrFlushedLocalBreakersWorkAndSharingResumes() throws Exception {
        FleetMember voter = member("checkout", "-Dwait=1h");
        FleetMember bystander = member(
                "{url: '" + redis.url() + "', group: checkout, quorum: 1}", "", jvm -> jvm.options("-Dwait=200ms"));
        worksAlone(bystander, "absent");
        voter.ask("fail", "cast-while-absent");
        await().until(() -> !bystander.fleetWarnings().isEmpty());

        redis.start();
        sharingWorks(voter, bystander, "after-start");
        assertThat(bystander.ask("call", "cast-while-absent")).isEqualTo("CircuitOpenException");
        assertThat(bystander.fleetWarnings())
                .singleElement()
                .asString()
                .contains("carries on alone", "Connection refused");

        try (Jedis client = redis.client()) {
            client.flushAll();
        }
        sharingWorks(voter, bystander, "after-flush");

        redis.signal("STOP");
        worksAlone(bystander, "paused");
        redis.signal("CONT");
        sharingWorks(voter, bystander, "after-pause");

        redis.close();
        worksAlone(bystander, "killed");
        redis.start();
        sharingWorks(voter, bystander, "after-restart");
        assertThat(storedVotes("after-start"))
                .as("sent again to the empty server")
                .hasSize(1);
        assertThat(bystander.fleetWarnings()).as("at most one for each outage").hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void listenersThatNeverReturnHoldUpNoVote() throws Exception {
        redis.start();
        FleetMember voter = member("checkout").awaitConnected(true);
        assertThat(voter.ask("block-listeners", "-")).isEqualTo("blocked");
        voter.ask("fail", "eu");
        voter.ask("fail", "us");

        await().atMost(Duration.ofSeconds(60)).until(() -> !storedVotes("us").isEmpty());
    }

    @Test
    void aChangedQuorumRevivesNoSpentVoteAndAChangedUrlLosesNoUnsentOne() throws Exception {
        redis.start();
        String nowhere = "redis://127.0.0.1:" + RedisServer.freePort();
        FleetMember voter = member("{url: '" + nowhere + "', group: checkout}", "", jvm -> jvm);
        FleetMember bystander = member(
                "{url: '" + redis.url() + "', group: checkout, quorum: 1}", "", jvm -> jvm.options("-Dwait=200ms"));
        bystander.awaitConnected(true).ask("call", "eu");
        voter.ask("fail", "eu");

        voter.edit(nowhere, redis.url());
        bystander.awaitState("eu", "HALF_OPEN");
        assertThat(bystander.ask("call", "eu")).isEqualTo("page");
        for (String[] change : new String[][] {{"quorum: 1", "quorum: 2"}, {"quorum: 2", "quorum: 1"}}) {
            bystander.edit(change[0], change[1]);
            bystander.ask("reload", "-");
            bystander.awaitConnected(true);
        }

        assertThat(bystander.ask("state", "eu")).isEqualTo("CLOSED");
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void reloadTheFleetAndHttpOutlastAFullHeap(int release) throws Exception {
        redis.start();
        Path jdk = Needs.jdk(release);
        FleetMember member = member(
                "{url: '" + redis.url() + "', group: checkout}",
                "http: {port: 0}",
                jvm -> jvm.jdk(jdk).options("-Xmx48m"));
        // It will log faults, which the others must not.
        members.remove(member);
        try (Child jvm = member.jvm) {
            drain(member.awaitConnected(true));
            Matcher address = Pattern.compile("http://127.0.0.1:\\d+").matcher(jvm.err());
            assertThat(address.find()).isTrue();
            get(address.group() + "/status");

            assertThat(member.ask("fill-heap", "7")).isEqualTo("freed");

            member.edit("threshold: 1", "threshold: 1, max-concurrent: 77");
            await().atMost(Duration.ofSeconds(40))
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(get(address.group() + "/status"))
                            .as("%s", jvm)
                            .contains("\"max-concurrent\":\"77\""));
            member.ask("fail", "eu");
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> !storedVotes("eu").isEmpty());
            drain(member.awaitConnected(true));
        }
    }

    private static void worksAlone(FleetMember member, String host) throws IOException {
        assertThat(member.ask("fail", host)).isEqualTo("IllegalStateException");
        member.awaitState(host, "HALF_OPEN");
        assertThat(member.ask("call", host)).isEqualTo("page");
        member.awaitConnected(false).awaitState(host, "CLOSED");
    }

    private static void sharingWorks(FleetMember voter, FleetMember bystander, String host) throws IOException {
        bystander.awaitConnected(true).ask("call", host);
        voter.awaitConnected(true).ask("fail", host);
        await().atMost(Duration.ofSeconds(60))
                .until(() -> bystander.jvm.err().contains("pricing[" + host + "]: CLOSED -> OPEN (fleet"));
    }

    @Test
    void recordsThatAreMalformedUnknownOrExpiredAreSkippedOnJava8() throws Exception {
        redis.start();
        List<String> junk =
                List.of("", "|||", "1|a|x|pricing[eu]", "2|a|1|pricing[eu]", "1|a b|1|pricing[eu]", "1|a|1|");
        try (Jedis client = redis.client()) {
            long now = Long.parseLong(client.time().get(0)) * 1000;
            junk.forEach(record -> client.zadd(VOTES, now + 600_000.0, record));
            client.zadd(VOTES, Double.POSITIVE_INFINITY, "1|forever|1|pricing[eu]");
            client.zadd(VOTES, now - 1.0, "1|expired|1|pricing[eu]");
            Path java8 = Needs.jdk(8);
            FleetMember member = member(
                            "{url: '" + redis.url() + "', group: checkout, quorum: 1}", "", jvm -> jvm.jdk(java8))
                    .awaitConnected(true);
            junk.forEach(record -> client.publish(CHANNEL, (now + 600_000) + "|" + record));
            junk.forEach(record -> client.publish(CHANNEL, record));
            client.publish(CHANNEL, (now - 1) + "|1|late|1|pricing[eu]");

            drain(member);

            assertThat(member.ask("call", "eu")).isEqualTo("page");
            assertThat(member.fleetWarnings()).isEmpty();
        }
    }

    @Test
    void tlsWithAUserAndAPasswordThatShowsNowhere() throws Exception {
        String openssl = Needs.program("openssl").toString();
        run(
                openssl,
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-keyout",
                "key.pem",
                "-out",
                "cert.pem",
                "-subj",
                "/CN=test",
                "-addext",
                "subjectAltName=IP:127.0.0.1");
        run(
                Jvm.THIS_JDK.resolve("bin/keytool").toString(),
                "-importcert",
                "-noprompt",
                "-file",
                "cert.pem",
                "-keystore",
                "trust.p12",
                "-storepass",
                "changeit");
        int tlsPort = RedisServer.freePort();
        redis.start(("--tls-port " + tlsPort + " --tls-cert-file cert.pem --tls-key-file key.pem --tls-auth-clients no"
                        + " --user fleet on >s3cr/t@+ ~retrofuse:* &retrofuse:* -@all +eval +time +ping +select +subscribe +publish"
                        + " +zadd +zscore +zrangebyscore +zremrangebyscore +incr +pttl +pexpire")
                .split(" "));
        UnaryOperator<Jvm> trusting = jvm -> jvm.options(
                "-Djavax.net.ssl.trustStore=" + folder.resolve("trust.p12"),
                "-Djavax.net.ssl.trustStorePassword=changeit",
                "-Dretrofuse.log-level=debug");
        String fleet = "{url: 'rediss://fleet:%s@%s:" + tlsPort + "/3', group: checkout, quorum: 1}";

        FleetMember voter = member(fleet.formatted("s3cr%2Ft%40+", "127.0.0.1"), "", trusting);
        FleetMember bystander = member(fleet.formatted("s3cr/t@+", "127.0.0.1"), "", trusting);
        FleetMember wrongPassword = member(fleet.formatted("s3cr-wrong", "127.0.0.1"), "", trusting);
        FleetMember wrongName = member(fleet.formatted("s3cr/t@+", "localhost"), "", trusting);

        sharingWorks(voter, bystander, "eu");
        await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
            assertThat(wrongPassword.fleetWarnings()).singleElement().asString().contains("WRONGPASS");
            assertThat(wrongName.fleetWarnings()).singleElement().asString().contains("localhost found");
        });
        Child check = Jvm.in(voter.folder)
                .run("-jar", Jvm.AGENT_JAR.toString(), "check", "retrofuse.yaml")
                .assertSucceeded();
        assertThat(check.toString()).contains("rediss://127.0.0.1").doesNotContain("s3cr");
        assertThat(members).noneMatch(member -> member.jvm.terminate().err().contains("s3cr"));
    }

    @Test
    void withoutFleetInTheConfigNoneOfItLoads() throws Exception {
        FleetMember member = member("", "", jvm -> jvm.options("-Xlog:class+load:file=classes.txt"));

        assertThat(member.ask("connected", "-")).isEqualTo("null");

        member.jvm.finish();
        assertThat(Files.readString(member.folder.resolve("classes.txt")))
                .contains("agent.jmx.")
                .doesNotContain("agent.fleet.", "jedis");
    }

    private void run(String... command) throws Exception {
        Child.start(List.of(command), folder, Map.of()).awaitExit().assertSucceeded();
    }

    private static String get(String url) throws IOException {
        URLConnection connection = URI.create(url).toURL().openConnection();
        connection.setReadTimeout(20_000);
        try (InputStream in = connection.getInputStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
