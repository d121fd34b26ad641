package io.quorate.cli.backup.follow;

import io.quorate.cli.store.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** A store in memory. A put that fails may have been carried out, or may be carried out much later. */
final class FakeStore implements ObjectStore {
    final NavigableMap<String, byte[]> objects = new TreeMap<>();
    private final List<Map.Entry<String, byte[]>> late = new ArrayList<>();
    private final Random random;
    int failurePercent;

    FakeStore(Random random) {
        this.random = random;
    }

    private boolean fails() {
        return random.nextInt(100) < failurePercent;
    }

    void carryOutLatePuts() {
        late.forEach(put -> objects.put(put.getKey(), put.getValue()));
        late.clear();
    }

    @Override
    public String name() {
        return "the store";
    }

    @Override
    public List<String> list() throws IOException {
        if (fails()) {
            throw new IOException("list");
        }
        List<String> keys = new ArrayList<>(objects.keySet());
        Collections.shuffle(keys, random);
        return keys;
    }

    @Override
    public InputStream get(String key) throws IOException {
        if (fails()) {
            throw new IOException("get");
        }
        if (!objects.containsKey(key)) {
            throw new NoSuchFileException(key);
        }
        return new ByteArrayInputStream(objects.get(key));
    }

    @Override
    public void put(String key, byte[] content) throws IOException {
        if (fails()) {
            if (random.nextInt(3) == 0) {
                objects.put(key, content);
            } else if (random.nextBoolean() && key.contains("/log-")) {
                late.add(Map.entry(key, content));
            }
            throw new IOException("put");
        }
        objects.put(key, content);
    }

    @Override
    public void put(String key, Path content) throws IOException {
        put(key, Files.readAllBytes(content));
    }

    @Override
    public void delete(String key) throws IOException {
        if (fails()) {
            throw new IOException("delete");
        }
        objects.remove(key);
    }
}
