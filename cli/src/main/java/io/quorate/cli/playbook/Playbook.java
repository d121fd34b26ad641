package io.quorate.cli.playbook;

import java.util.List;

/** A procedure as written, before its parameters have values. */
record Playbook(String name, String description, List<Parameter> parameters, List<Step> steps, List<Step> onFailure) {}
