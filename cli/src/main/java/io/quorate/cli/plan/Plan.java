package io.quorate.cli.plan;

import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a command means to do, step by step. A {@link Run} carries it out. */
public final class Plan implements Result {
    /** One step. It looks at the cluster again before it acts. */
    public interface Action {
        /** Returns what happened, in a few words. */
        String perform(Run run) throws IOException, InterruptedException;
    }

    record Step(String description, Action action) {}

    private final String operation;
    private final List<Step> steps = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final Map<String, Object> facts = new LinkedHashMap<>();
    private final Set<Long> restarted = new HashSet<>();
    private final Set<Long> mended = new HashSet<>();

    /** The operation is a noun for messages and the lock, such as "rolling restart". */
    public Plan(String operation) {
        this.operation = operation;
    }

    public Plan step(String description, Action action) {
        steps.add(new Step(description, action));
        return this;
    }

    public Plan note(String note) {
        notes.add(note);
        return this;
    }

    public Plan warn(String warning) {
        warnings.add(warning);
        return this;
    }

    /** Adds a field to the JSON form. */
    public Plan fact(String name, Object value) {
        facts.put(name, value);
        return this;
    }

    /** Says that the plan restarts this node, so that it may take over an interrupted restart of it. */
    public Plan restarts(long node) {
        restarted.add(node);
        return this;
    }

    /** Says that the plan deals with this node, so that it may start though the node never came back from a stop. */
    public Plan mends(long node) {
        mended.add(node);
        return this;
    }

    String operation() {
        return operation;
    }

    List<Step> steps() {
        return steps;
    }

    boolean willRestart(long node) {
        return restarted.contains(node);
    }

    boolean willMend(long node) {
        return mended.contains(node);
    }

    @Override
    public void print(Page page) {
        page.line(Style.BOLD.of("Plan: " + operation));
        for (int i = 0; i < steps.size(); i++) {
            page.line("  ", i + 1, ". ", steps.get(i).description());
        }
        notes.forEach(page::line);
        warnings.forEach(warning -> page.line(Style.WARN.of("warning: "), warning));
    }

    @Override
    public Object json() {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("operation", operation);
        json.put("plan", steps.stream().map(Step::description).toList());
        json.putAll(facts);
        json.put("notes", notes);
        json.put("warnings", warnings);
        return json;
    }
}
