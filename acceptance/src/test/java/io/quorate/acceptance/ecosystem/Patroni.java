package io.quorate.acceptance.ecosystem;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Debian's Patroni, on its default timing, with a PostgreSQL primary and a synchronous standby. */
final class Patroni implements Application {
    private static final String SETTINGS = """
            scope: records
            name: NAME
            restapi: {listen: '127.0.0.1:API', connect_address: '127.0.0.1:API'}
            zookeeper: {hosts: 'ENSEMBLE'}
            watchdog: {mode: 'off'}
            bootstrap:
              dcs: {synchronous_mode: true}
              initdb: [no-sync]
              pg_hba: ['host all all 127.0.0.1/32 trust', 'host replication all 127.0.0.1/32 trust']
            postgresql:
              listen: '127.0.0.1:PORT'
              connect_address: '127.0.0.1:PORT'
              bin_dir: 'PROGRAMS'
              data_dir: data
              pgpass: pgpass
              basebackup: {checkpoint: fast}
              parameters: {unix_socket_directories: ''}
              authentication: {superuser: {username: postgres}, replication: {username: replicator}}
            """;

    private final Path programs;
    private final List<Service> members = new ArrayList<>();
    private final List<String> ports = new ArrayList<>();

    Patroni(Harness harness, Ensemble ensemble) throws Exception {
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
            programs = versions.max(Path::compareTo).orElseThrow().resolve("bin");
        }
        // A name goes unquoted into synchronous_standby_names, where "first" is a keyword.
        members.add(start(harness, ensemble, "pg1"));
        members.add(start(harness, ensemble, "pg2"));
        awaitHealthy();
        Child.output(sql("create table records (id integer)"));
    }

    private Service start(Harness harness, Ensemble ensemble, String name) throws IOException {
        Path home = Files.setPosixFilePermissions(harness.folder(), PosixFilePermissions.fromString("rwxrwxrwx"));
        int api = ensemble.freePort();
        String port = Integer.toString(ensemble.freePort());
        ports.add(port);
        Files.writeString(
                home.resolve("patroni.yml"),
                SETTINGS.replace("NAME", name)
                        .replace("API", Integer.toString(api))
                        .replace("PORT", port)
                        .replace("ENSEMBLE", ensemble.connectString())
                        .replace("PROGRAMS", programs.toString()));
        List<String> command = new ArrayList<>(List.of("patroni", "patroni.yml"));
        if (System.getProperty("user.name").equals("root")) {
            // PostgreSQL does not run as root.
            command.addAll(0, List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        ProcessBuilder process = new ProcessBuilder(command).directory(home.toFile());
        process.environment().put("HOME", home.toString());
        Service member = new Service(harness, api, process);
        // PostgreSQL is no child of Patroni's, and would outlive a kill.
        harness.own(member::stop);
        return member;
    }

    private ProcessBuilder sql(String statement) {
        String primary = "host=127.0.0.1,127.0.0.1 port=" + String.join(",", ports)
                + " user=postgres target_session_attrs=read-write connect_timeout=5";
        return new ProcessBuilder(programs.resolve("psql").toString(), "-AtX", "-c", statement, primary);
    }

    private JsonNode cluster() throws Exception {
        return members.get(0).get("/cluster");
    }

    @Override
    public void awaitHealthy() {
        Patience.await("a primary and its standby")
                .ignoreExceptionsInstanceOf(IOException.class)
                .failFast(() -> members.forEach(Service::assertAlive))
                .untilAsserted(() -> {
                    assertThat(cluster().findValuesAsText("role"))
                            .as(() -> members.stream().map(Service::log).collect(Collectors.joining("\n")))
                            .containsExactlyInAnyOrder("leader", "sync_standby");
                    assertThat(members.stream().filter(Patroni::isPrimary)).hasSize(1);
                });
    }

    private static boolean isPrimary(Service member) {
        try {
            return member.get("/primary").has("role");
        } catch (IOException | InterruptedException notPrimary) {
            return false;
        }
    }

    @Override
    public boolean write(int record) {
        try (Child psql = new Child(sql("insert into records values (" + record + ")"))) {
            return psql.awaitExit() == 0;
        }
    }

    @Override
    public Set<Integer> records() {
        return Child.output(sql("select id from records"))
                .lines()
                .map(Integer::valueOf)
                .collect(Collectors.toSet());
    }

    /** Each promotion begins a timeline, even that of a primary which had only stepped down. */
    @Override
    public String leadership() {
        return Child.output(sql("select inet_server_port(), left(pg_walfile_name(pg_current_wal_lsn()), 8)"));
    }

    @Override
    public long disconnections() {
        return logged("Transition to CONNECTING");
    }

    @Override
    public String remark() {
        return "the primary stepped down " + logged("Demoting self (") + " times";
    }

    private long logged(String text) {
        return members.stream().mapToLong(member -> member.logged(text)).sum();
    }
}
