package io.quorate.cli.znode.copy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.AclText;
import io.quorate.cli.znode.Typed;
import io.quorate.txn.NodeKind;
import io.quorate.wire.Zxid;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Export files: a JSON object a line, parents before their children. */
final class ExportFormat {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .rootValueSeparator("")
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private ExportFormat() {}

    static final class Writer implements Closeable {
        private final JsonGenerator json;

        Writer(OutputStream out) throws IOException {
            json = JSON.createGenerator(out);
        }

        void write(CopiedZnode znode, Stat stat) {
            try {
                json.writeStartObject();
                json.writeStringField("path", znode.path());
                if (znode.data() == null) {
                    json.writeNullField("data");
                } else {
                    json.writeBinaryField("data", znode.data());
                }
                json.writeArrayFieldStart("acl");
                for (String entry : AclText.format(znode.acl())) {
                    json.writeString(entry);
                }
                json.writeEndArray();
                json.writeStringField("mzxid", Zxid.hex(stat.getMzxid()));
                json.writeNumberField("version", stat.getVersion());
                json.writeBooleanField("ephemeral", znode.ephemeral());
                json.writeNumberField("counter", znode.counter());
                if (znode.kind() == NodeKind.CONTAINER || znode.kind() == NodeKind.TTL) {
                    json.writeStringField("kind", Text.word(znode.kind()));
                }
                if (znode.kind() == NodeKind.TTL) {
                    json.writeNumberField("ttlMillis", znode.ttlMillis());
                }
                json.writeEndObject();
                json.writeRaw('\n');
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() throws IOException {
            json.close();
        }
    }

    static final class Reader implements Closeable {
        private final JsonParser json;
        private final String name;
        private int line;

        Reader(InputStream in, String name) throws IOException {
            this.name = name;
            try {
                this.json = JSON.createParser(in);
            } catch (CharConversionException e) {
                throw CliException.usage(name + ":1: not a text file; if it is compressed, unpack it");
            }
        }

        /** Null at the end of the file. */
        @Nullable
        CopiedZnode next() throws IOException {
            try {
                JsonToken token = json.nextToken();
                line = json.currentTokenLocation().getLineNr();
                if (token != null && token != JsonToken.START_OBJECT) {
                    throw CliException.usage("each line must be a JSON object");
                }
                return token == null ? null : entry();
            } catch (JsonProcessingException | CharConversionException e) {
                // The parser's own message would quote the data.
                line = json.currentLocation().getLineNr();
                throw mistake("not a whole JSON object with base64 data; is the file cut short?");
            } catch (CliException e) {
                throw mistake(e.getMessage());
            }
        }

        /** An error about the entry last read. */
        CliException mistake(String cause) {
            return CliException.usage(name + ":" + line + ": " + cause);
        }

        private CopiedZnode entry() throws IOException {
            String path = null;
            byte[] data = null;
            boolean hasData = false;
            List<ACL> acl = List.of();
            boolean ephemeral = false;
            NodeKind kind = NodeKind.PERSISTENT;
            long ttlMillis = 0;
            int counter = CopiedZnode.UNKNOWN;
            Integer cversion = null;
            int children = 0;
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                JsonToken value = json.nextToken();
                switch (field) {
                    case "path" -> path = Typed.valid(json.getText());
                    case "data" -> {
                        hasData = true;
                        data = value == JsonToken.VALUE_NULL ? null : json.getBinaryValue();
                    }
                    case "acl" -> acl = acl(value);
                    case "ephemeral" -> ephemeral |= json.getBooleanValue();
                    case "ephemeralOwner" -> ephemeral |= !json.getText().matches("0|0x0|null");
                    case "kind" -> kind = kind(json.getText());
                    case "ttlMillis" -> ttlMillis = number(field, 0, NodeKind.MAX_TTL_MILLIS);
                    case "counter" -> counter = (int) number(field, 0, Integer.MAX_VALUE);
                    // As inspect writes them.
                    case "cversion" -> cversion = (int) number(field, Integer.MIN_VALUE, Integer.MAX_VALUE);
                    case "numChildren" -> children = (int) number(field, 0, Integer.MAX_VALUE);
                    default -> {}
                }
                json.skipChildren();
            }
            if (path == null || !hasData) {
                throw CliException.usage("an entry needs \"path\" and \"data\"");
            }
            if (kind == NodeKind.TTL && ttlMillis == 0) {
                throw CliException.usage("a TTL node needs \"ttlMillis\"");
            }
            if (counter == CopiedZnode.UNKNOWN && cversion != null) {
                counter = CopiedZnode.counterOf(cversion, children);
            }
            kind = ephemeral ? NodeKind.EPHEMERAL : kind;
            return new CopiedZnode(path, data, acl, kind, kind == NodeKind.TTL ? ttlMillis : 0, counter);
        }

        private long number(String field, long least, long most) throws IOException {
            Long number = json.getText().matches("-?[0-9]{1,18}") ? Long.valueOf(json.getText()) : null;
            if (number == null || number < least || number > most) {
                throw CliException.usage("\"" + field + "\" must be a whole number from " + least + " to " + most);
            }
            return number;
        }

        private static NodeKind kind(String word) {
            return Stream.of(NodeKind.values())
                    .filter(kind -> kind.name().equalsIgnoreCase(word.strip()))
                    .findFirst()
                    .orElseThrow(() -> CliException.usage("\"kind\" must be persistent, container, ttl or ephemeral"));
        }

        private List<ACL> acl(JsonToken start) throws IOException {
            List<ACL> acl = new ArrayList<>();
            while (start == JsonToken.START_ARRAY && json.nextToken() == JsonToken.VALUE_STRING) {
                acl.add(AclText.parseEntry(json.getText()));
            }
            if (json.currentToken() != JsonToken.END_ARRAY) {
                throw CliException.usage("\"acl\" must be a list such as [\"world:anyone:cdrwa\"]");
            }
            return acl;
        }

        @Override
        public void close() throws IOException {
            json.close();
        }
    }
}
