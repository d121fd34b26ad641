package io.quorate.cli;

import io.quorate.cli.context.Durations;
import io.quorate.cli.context.Setting;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.server.Build;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns arguments into a command that is ready to run. */
public final class Parser {
    private Parser() {}

    /**
     * A command with its own options filled in, and the global ones.
     *
     * @param remark names the options that were let pass although they are not used
     */
    public record Parsed(
            Command command, Options options, @Nullable String remark) {
        Parsed(Command command, Options options) {
            this(command, options, null);
        }
    }

    /** The text of {@code --help} or {@code --version}. */
    public record Help(String text) implements Result, Command.ReadOnly {
        @Override
        public void print(Page page) {
            page.lines(text);
        }

        @Override
        public Result run(Invocation invocation) {
            return this;
        }
    }

    /** The whole command tree, for help and completion. It loads every command. */
    public static CommandLine everything() {
        CommandLine root = root();
        Commands.all().forEach(entry -> add(root, entry));
        return configure(root);
    }

    /** Runs nothing, so it also serves to check a command line. Throws {@link CliException} on wrong usage. */
    public static Parsed parse(List<String> arguments) {
        CommandLine root = root();
        List<String> words = new ArrayList<>(arguments);
        if (!words.isEmpty() && words.get(0).equals("-server")) {
            // zkCli's spelling, which would otherwise be read as "-s erver".
            words.set(0, "--server");
        }
        int at = commandIndex(root.getCommandSpec(), words);
        if (at == words.size() - 1 && words.get(at).equals("version")) {
            words.set(at++, "--version");
        }
        if (at == words.size()) {
            if (words.contains("--version") || words.contains("-V")) {
                return version();
            }
            if (words.contains("--help") || words.contains("-h")) {
                return new Parsed(help(everything()), Options.NONE);
            }
            words.add(Commands.DEFAULT);
        }
        List<String> ours = ZkCliSpellings.translate(words.subList(at, words.size()));
        words.subList(at, words.size()).clear();
        words.addAll(ours);
        Commands.Entry entry = Commands.find(words.get(at));
        if (entry == null) {
            throw unknownCommand(words.get(at));
        }
        add(root, entry);
        try {
            return interpret(configure(root).parseArgs(words.toArray(new String[0])));
        } catch (ParameterException e) {
            String name = e.getCommandLine().getCommandSpec().qualifiedName();
            throw CliException.usage(plainWords(e)).advise("See: " + name + " --help");
        }
    }

    /** Picocli names Java's types and constants, and counts operands from 0. */
    private static String plainWords(ParameterException failure) {
        String message = String.valueOf(failure.getMessage())
                .replaceFirst("^Error: ", "")
                .replaceFirst("^Invalid value for positional parameter at index \\S+ \\((\\S+)\\)", "$1")
                .replaceFirst("^Invalid value for option '(\\S+)'( \\(\\S+\\))?", "$1")
                .replaceFirst("is not (a long|an int)$", "is not a whole number");
        Matcher choice =
                Pattern.compile("expected one of \\[(.*?)].* but was (.*)").matcher(message);
        return choice.find()
                ? message.substring(0, choice.start()) + choice.group(2) + " is not one of "
                        + choice.group(1).toLowerCase(Locale.ROOT)
                : message;
    }

    private static int commandIndex(CommandSpec root, List<String> words) {
        int at = 0;
        while (at < words.size() && words.get(at).startsWith("-")) {
            OptionSpec option = root.optionsMap().get(words.get(at));
            at += option != null && option.arity().min() > 0 ? 2 : 1;
        }
        if (at > words.size()) {
            throw CliException.usage(words.get(words.size() - 1) + " needs a value");
        }
        return at;
    }

    private static CliException unknownCommand(String name) {
        String guess = new UnmatchedArgumentException(everything(), List.of(name))
                .getSuggestions().stream()
                        .filter(similar ->
                                !name.isEmpty() && similar.charAt(0) == Character.toLowerCase(name.charAt(0)))
                        .min(Comparator.comparingInt(similar -> Math.abs(similar.length() - name.length())))
                        .map(similar -> "Did you mean " + similar + "? ")
                        .orElse("");
        return CliException.usage("there is no command named '" + name + "'")
                .advise(guess + "For the list: quorate --help");
    }

    private static Parsed interpret(ParseResult outermost) {
        Map<String, String> given = new HashMap<>();
        ParseResult last = outermost;
        for (ParseResult level = outermost; level != null; level = level.subcommand()) {
            last = level;
            for (OptionSpec option : level.matchedOptions()) {
                if (level == outermost || option.inherited()) {
                    Object value = option.getValue();
                    given.put(option.longestName().substring(2), String.valueOf(value));
                }
            }
        }
        CommandLine leaf = last.commandSpec().commandLine();
        if (given.containsKey("help")) {
            return new Parsed(help(leaf), Options.NONE);
        }
        if (given.containsKey("version")) {
            return version();
        }
        if (!(leaf.getCommand() instanceof Command command)) {
            throw new ParameterException(
                    leaf,
                    leaf.getCommandName() + " needs one of: "
                            + Text.list(leaf.getSubcommands().keySet()));
        }
        return new Parsed(command, options(given), new OptionFit(outermost).check());
    }

    private static Parsed version() {
        return new Parsed(new Help("quorate " + Build.CURRENT.version()), Options.NONE);
    }

    private static Options options(Map<String, String> given) {
        Map<Setting, String> settings = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            String value = given.get(setting.key());
            if (value != null) {
                settings.put(setting, value);
            }
        }
        return new Options(
                given.get("context"),
                settings,
                Boolean.parseBoolean(given.get("json")),
                Boolean.parseBoolean(given.get("yes")),
                Boolean.parseBoolean(given.get("dry-run")),
                Boolean.parseBoolean(given.get("debug")));
    }

    private static Help help(CommandLine command) {
        if (command.getParent() != null) {
            // A command's help keeps to its own options; the global ones are listed once, at the top.
            CommandSpec spec = command.getCommandSpec();
            List.copyOf(spec.options()).stream().filter(OptionSpec::inherited).forEach(spec::remove);
            command.getHelpSectionMap()
                    .put(
                            UsageMessageSpec.SECTION_KEY_FOOTER_HEADING,
                            help -> "For -s, --context, --json, --yes, --dry-run and the like: quorate --help\n\n");
        }
        return new Help(command.getUsageMessage(CommandLine.Help.Ansi.OFF));
    }

    private static CommandLine add(CommandLine root, Commands.Entry entry) {
        CommandLine command = new CommandLine(entry.load());
        root.addSubcommand(entry.name(), command);
        return command;
    }

    private static CommandLine configure(CommandLine root) {
        return root.registerConverter(Duration.class, Parser::duration)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(32);
    }

    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (CliException e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
        }
    }

    private static CommandLine root() {
        CommandSpec root = CommandSpec.create().name("quorate");
        root.usageMessage()
                .description("Runs and manages ZooKeeper-protocol clusters. With no command, opens the shell.")
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .footer(
                        "%nExit status: 0 done, 1 failed or found a problem, 2 wrong usage, 3 refused as unsafe.",
                        "%nExamples:", "  quorate demo", "  quorate -s zk1:2181 status");
        for (Setting setting : Setting.values()) {
            String name = "--" + setting.key();
            String[] names = setting == Setting.SERVER ? new String[] {"-s", name} : new String[] {name};
            root.addOption(global(setting.label(), setting.description(), names).build());
        }
        root.addOption(global("NAME", "Use a saved context.", "--context").build());
        root.addOption(global(null, "Print JSON.", "--json").build());
        root.addOption(global(null, "Do not ask before changing anything.", "-y", "--yes")
                .build());
        root.addOption(
                global(null, "Show the plan and change nothing.", "--dry-run").build());
        root.addOption(global(null, "Add a stack trace to errors.", "--debug").build());
        root.addOption(
                global(null, "Show help.", "-h", "--help").usageHelp(true).build());
        root.addOption(OptionSpec.builder("-V", "--version")
                .description("Show the version.")
                .build());
        return new CommandLine(root);
    }

    private static OptionSpec.Builder global(@Nullable String label, String description, String... names) {
        OptionSpec.Builder option =
                OptionSpec.builder(names).description(description).scopeType(ScopeType.INHERIT);
        return label == null
                ? option.type(boolean.class)
                : option.type(String.class).paramLabel(label);
    }
}
