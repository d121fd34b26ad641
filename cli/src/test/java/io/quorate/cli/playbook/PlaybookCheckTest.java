package io.quorate.cli.playbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PlaybookCheckTest {
    private static final Path REPOSITORY = Path.of("..");

    /** The step under test is on line 9. */
    private static final String PREAMBLE = """
            name: test
            parameters:
              host: {default: a}
              maybe: {}
              cmd: {type: command}
              ids: {type: integer, list: true}
            steps:
              - run: status
              -\s""";

    static List<String> shipped() throws IOException {
        return new Library(REPOSITORY).names();
    }

    @ParameterizedTest
    @MethodSource("shipped")
    void shippedPlaybooksPassTheCheckAndTheSchema(String name) throws IOException {
        Library.Source source = new Library(REPOSITORY).load(name);
        assertThat(PlaybookChecker.check(source, null).orThrow().name()).isEqualTo(name);
        assertThat(schema().validate(new YAMLMapper().readTree(source.text()))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            run: stats => no command named 'stats'
            run: restart --roling => Unknown option
            run: quorate status => command's own name
            run: get ${hots} => ${hots} is not known here
            run: get ${host => lacks its closing brace
            run: restart ${node.id} => not known here
            run: "${host}" => cannot name a command
            run: restart 1 --${host} => cannot name a command or an option
            run: restart 1 --timeout ${maybe} => write --timeout=${maybe}
            run: get /${ids}/${host} => use for-each
            run: restart 1 --exec 'ssh ${host} reboot' => nothing is spliced
            run: restart 1 --exec=${host} => nothing is spliced
            run: restart 1 --exec=${cmd};reboot => nothing is spliced
            exec: ssh ${host} reboot => "$QUORATE_PARAM_HOST"
            run: restart 1 --accept-downtime => bypass the quorum gate
            run: delete /zookeeper//quorate/stopping => the quorum gate's lock
            run: shell script.txt => cannot be a step
            run: status -s other:2181 => cannot name a cluster
            wait: status --watch => must end by itself
            run: restart\u00a01 => invisible character U+00A0
            wait: restart 1 => may only look
            run: get 'open => never closed
            pause: soon => not a length of time
            {for-each: nodes, steps: [{exec: ls, stops-within: soon}]} => not a length of time
            {for-each: ids, steps: [{exec: ls, stops-within: 0s}]} => belongs in a loop over nodes
            {run: status, when: nope} => none named 'nope'
            {for-each: host, steps: [{run: status}]} => list parameter
            {for-each: nodes, steps: [{for-each: ids, steps: [{run: status}]}]} => do not nest
            {run: status, run: status} => given twice
            run: [status => not valid YAML
            """)
    void namesTheLineAndTheCause(String step, String cause) {
        assertThat(problems(PREAMBLE + step))
                .singleElement()
                .asString()
                .startsWith("test.yaml:9: ")
                .contains(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            {run: status, tiemout: 1s} => no key 'tiemout'
            {run: status, exec: ls} => exactly one of
            {run: status, stops-within: 0s} => only an 'exec' step
            {name: nothing} => exactly one of
            {for-each: nodes} => at least one step
            {wait: {match: {}}} => needs a 'command'
            {run: status, may-fail: perhaps} => true or false
            """)
    void theSchemaRejectsWrongShapesToo(String step, String cause) throws IOException {
        assertThat(problems(PREAMBLE + step)).singleElement().asString().contains(":9: ", cause);
        assertThat(schema().validate(new YAMLMapper().readTree(PREAMBLE + step)))
                .isNotEmpty();
    }

    @Test
    void theSchemaHasTheParsersKeys() throws IOException {
        JsonNode schema = schemaJson();
        assertThat(schema.at("/properties").fieldNames()).toIterable().hasSameElementsAs(PlaybookParser.TOP_KEYS);
        assertThat(schema.at("/definitions/step/properties").fieldNames())
                .toIterable()
                .hasSameElementsAs(PlaybookParser.STEP_KEYS);
        assertThat(schema.at("/definitions/parameter/properties").fieldNames())
                .toIterable()
                .hasSameElementsAs(PlaybookParser.PARAMETER_KEYS);
        assertThat(schema.at("/definitions/parameter/properties/type/enum"))
                .map(JsonNode::asText)
                .isEqualTo(Arrays.stream(ParameterType.values()).map(Text::word).toList());
    }

    @Test
    void aValueIsOneArgumentAndNeverAnOption() {
        Playbook playbook = PlaybookChecker.check(source(PREAMBLE + "run: set /a ${host} --file=${maybe}"), null)
                .orThrow();
        CommandTemplate command = ((Step.Run) playbook.steps().get(1).action()).command();
        assertThat(command.bind(Values.bind(playbook.parameters(), List.of("host=a b; '${cmd}' $(x)"))))
                .containsExactly("set", "/a", "a b; '${cmd}' $(x)");
        assertThatThrownBy(() -> command.bind(Values.bind(playbook.parameters(), List.of("host=--file=/etc/x"))))
                .hasMessageContaining("would be read as an option");
        for (String wrong : List.of("ids=x", "nope=1", "host", "host=")) {
            assertThatThrownBy(() -> Values.bind(playbook.parameters(), List.of(wrong)))
                    .isInstanceOf(CliException.class);
        }
    }

    @Test
    void readsFilesAsEditorsSaveThem(@TempDir Path folder) throws IOException {
        String text =
                "\uFEFFname: v\r\nparameters:\r\n  to: {default: 3.10}  \r\n\r\nsteps:\r\n  - exec: |\r\n      a\r\n      b\r\n";
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
            Path file = Files.writeString(folder.resolve("v.yaml"), text, charset);
            Playbook playbook = PlaybookChecker.check(new Library(folder).load(file.toString()), null)
                    .orThrow();
            assertThat(playbook.parameters().get(0).defaults()).containsExactly("3.10");
            assertThat(playbook.steps().get(0).action()).isEqualTo(new Step.Exec("a\nb\n", null));
        }
    }

    @Test
    void damageGivesProblemsAndNeverAnException() throws IOException {
        assertThat(problems("a: &x [*x]")).isNotEmpty();
        assertThat(problems("[".repeat(100_000))).isNotEmpty();
        String whole = new Library(REPOSITORY).load("scale-out-observers").text();
        String noise = "{}[]:-$'\"\n\t &*!|>?\0";
        Random random = new Random(3);
        int rejected = 0;
        for (int round = 0; round < 300; round++) {
            StringBuilder text = new StringBuilder(whole);
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(12), String.valueOf(noise.charAt(random.nextInt(noise.length()))));
            rejected += problems(text.toString()).isEmpty() ? 0 : 1;
        }
        assertThat(rejected).isGreaterThan(100);
    }

    private static List<Problem> problems(String text) {
        return PlaybookChecker.check(source(text), null).problems();
    }

    private static Library.Source source(String text) {
        return new Library.Source("test.yaml", text);
    }

    private static JsonNode schemaJson() throws IOException {
        return new ObjectMapper()
                .readTree(REPOSITORY.resolve("playbooks/playbook.schema.json").toFile());
    }

    private static Schema schema() throws IOException {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(schemaJson());
    }
}
