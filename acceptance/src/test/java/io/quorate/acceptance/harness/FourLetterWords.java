package io.quorate.acceptance.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.LinkedHashMap;
import java.util.Map;

/** Asks a server as {@code nc} would, sharing no code with the product. */
final class FourLetterWords {
    private static final int TIMEOUT_MILLIS = 10_000;

    private FourLetterWords() {}

    static String ask(int port, String word) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.getOutputStream().write(word.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException down) {
            return "";
        }
    }

    static Map<String, String> fields(String answer, String separator) {
        Map<String, String> fields = new LinkedHashMap<>();
        answer.lines()
                .map(line -> line.split(separator, 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> fields.put(parts[0], parts[1]));
        return fields;
    }
}
