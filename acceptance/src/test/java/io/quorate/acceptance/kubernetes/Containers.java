package io.quorate.acceptance.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.image.Container;
import io.quorate.acceptance.image.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the spec of a pod with one container into that container: its user, variables, command and volumes. */
final class Containers {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]*)\\)");
    private static final int SHARED_FOLDER = 02775;
    private static final int OPEN_FOLDER = 0777;

    private final ControlPlane plane;
    private final JsonNode pod;
    private final JsonNode spec;
    private final Path folder;
    private final String api;
    private final int group;
    private final Map<String, Path> volumes = new HashMap<>();

    Containers(ControlPlane plane, JsonNode pod, Path folder) throws IOException {
        this.plane = plane;
        this.pod = pod;
        this.folder = folder;
        spec = pod.at("/spec/containers/0");
        api = "/api/v1/namespaces/" + pod.at("/metadata/namespace").asText();
        group = pod.at("/spec/securityContext/fsGroup").asInt();
        if (pod.at("/spec/containers").size() > 1 || pod.path("spec").has("initContainers") || spec.has("envFrom")) {
            throw new UnsupportedOperationException("the stand-in cannot run " + pod);
        }
        for (JsonNode volume : pod.at("/spec/volumes")) {
            volumes.put(volume.path("name").asText(), volume(volume));
        }
    }

    /** Each start gets a new root. */
    Container next(Image image, String hostname) throws IOException {
        Container container = image.container(Files.createTempDirectory(folder, "container"))
                .hostname(hostname)
                .env("KUBERNETES_SERVICE_HOST", plane.host)
                .env("KUBERNETES_SERVICE_PORT", Integer.toString(plane.port))
                .user(
                        pod.at("/spec/securityContext/runAsUser").asInt(),
                        pod.at("/spec/securityContext/runAsGroup").asInt());
        if (spec.at("/securityContext/readOnlyRootFilesystem").asBoolean()) {
            container.readOnlyRoot();
        }
        Map<String, String> variables = new LinkedHashMap<>();
        spec.path("env").forEach(each -> variables.put(each.path("name").asText(), value(each, variables)));
        variables.forEach(container::env);
        if (spec.has("command")) {
            container.command(words(spec.path("command"), variables));
        }
        if (spec.has("args")) {
            container.arguments(words(spec.path("args"), variables));
        }
        for (JsonNode mount : spec.path("volumeMounts")) {
            Path source = volumes.get(mount.path("name").asText());
            // Bubblewrap does not follow the image's link.
            String target = mount.path("mountPath").asText().replaceFirst("^/var/run/", "/run/");
            if (mount.path("readOnly").asBoolean()) {
                container.mountReadOnly(source, target);
            } else {
                container.mount(source, target);
            }
        }
        return container;
    }

    private String value(JsonNode variable, Map<String, String> earlier) {
        JsonNode key = variable.at("/valueFrom/configMapKeyRef");
        if (!key.isMissingNode()) {
            return data("configmaps", key).path(key.path("key").asText()).asText();
        }
        return variable.has("valueFrom")
                ? field(variable.at("/valueFrom/fieldRef"))
                : expand(variable.path("value").asText(), earlier);
    }

    static List<String> words(JsonNode array, Map<String, String> variables) {
        List<String> words = new ArrayList<>();
        array.forEach(word -> words.add(expand(word.asText(), variables)));
        return words;
    }

    /** Kubernetes replaces $(NAME) and $$ before any shell sees them. */
    private static String expand(String text, Map<String, String> variables) {
        return REFERENCE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null ? "$" : variables.getOrDefault(found.group(1), found.group())));
    }

    private String field(JsonNode reference) {
        String[] parts = reference.path("fieldPath").asText().split("\\['|']", -1);
        JsonNode value = pod.at("/" + parts[0].replace('.', '/'));
        return (parts.length > 1 ? value.required(parts[1]) : value).asText();
    }

    private JsonNode data(String kind, JsonNode reference) {
        return plane.get(api + "/" + kind + "/" + reference.path("name").asText())
                .required("data");
    }

    private Path volume(JsonNode volume) throws IOException {
        if (volume.has("persistentVolumeClaim")) {
            String claim = volume.at("/persistentVolumeClaim/claimName").asText();
            String name = plane.get(api + "/persistentvolumeclaims/" + claim)
                    .at("/spec/volumeName")
                    .asText();
            Path disk = Path.of(plane.get("/api/v1/persistentvolumes/" + name)
                    .at("/spec/hostPath/path")
                    .asText());
            Files.createDirectories(disk.resolve("lost+found"));
            return own(disk, SHARED_FOLDER);
        }
        Path own = Files.createDirectory(
                folder.resolve("volume-" + volume.path("name").asText()));
        if (volume.has("emptyDir")) {
            return own(own, OPEN_FOLDER);
        }
        JsonNode projected = volume.path("projected");
        Map<String, byte[]> files = new HashMap<>();
        for (JsonNode source : projected.isMissingNode() ? List.of(volume) : projected.path("sources")) {
            project(source, files);
        }
        Path present = Files.createDirectory(own.resolve("..data"));
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            own(
                    Files.write(present.resolve(file.getKey()), file.getValue()),
                    projected.path("defaultMode").asInt(0644));
            Files.createSymbolicLink(own.resolve(file.getKey()), Path.of("..data", file.getKey()));
        }
        return own;
    }

    private void project(JsonNode source, Map<String, byte[]> files) {
        if (source.has("serviceAccountToken")) {
            String account = pod.at("/spec/serviceAccountName").asText();
            JsonNode answer =
                    plane.send("POST", api + "/serviceaccounts/" + account + "/token", Map.of("spec", Map.of()));
            files.put("token", answer.requiredAt("/status/token").asText().getBytes(UTF_8));
            return;
        }
        String kind = source.has("secret") ? "secret" : source.has("configMap") ? "configMap" : "downwardAPI";
        for (JsonNode item : source.required(kind).required("items")) {
            String key = item.path("key").asText();
            files.put(
                    item.path("path").asText(),
                    switch (kind) {
                        case "secret" ->
                            Base64.getDecoder()
                                    .decode(data("secrets", source.path(kind))
                                            .required(key)
                                            .asText());
                        case "configMap" ->
                            data("configmaps", source.path(kind))
                                    .required(key)
                                    .asText()
                                    .getBytes(UTF_8);
                        default -> field(item.path("fieldRef")).getBytes(UTF_8);
                    });
        }
    }

    /** Volumes stay root's, and the pod gets at them through its fsGroup. */
    private Path own(Path path, int mode) throws IOException {
        Files.setAttribute(path, "unix:gid", group);
        return Files.setAttribute(path, "unix:mode", mode);
    }
}
