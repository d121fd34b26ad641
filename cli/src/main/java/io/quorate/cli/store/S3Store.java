package io.quorate.cli.store;

import io.quorate.cli.output.CliException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A store under a prefix of a bucket. It asks only for what every S3-compatible server has. */
final class S3Store implements ObjectStore {
    static final String SCHEME = "s3://";

    private static final Duration ATTEMPT = Duration.ofSeconds(10);

    /** An upload that is slower than this is taken to have stalled. */
    private static final long MIN_BYTES_PER_SECOND = 256 << 10;

    private static final int LEAST_PART_BYTES = 8 << 20;
    private static final int MAX_PARTS = 10_000;

    private static final int MAX_MESSAGE_CHARS = 200;

    private final S3Client client;
    private final String name;
    private final String bucket;
    private final String prefix;

    private S3Store(S3Client client, String name, String bucket, String prefix) {
        this.client = client;
        this.name = name;
        this.bucket = bucket;
        this.prefix = prefix;
    }

    /** What the command's environment does not say is left to the library, which knows AWS's files and roles. */
    static ObjectStore open(String location, @Nullable String endpoint, Map<String, String> environment) {
        Matcher parts =
                Pattern.compile("(?i)s3://([a-z0-9][a-z0-9._-]*)(?:/+(.*?))?/*").matcher(location);
        if (!parts.matches()) {
            throw CliException.usage("'" + location + "' is not of the form s3://BUCKET/PREFIX");
        }
        String path = Objects.toString(parts.group(2), "");
        // Many compatible servers know neither the newer checksums nor chunked signatures, and all know Content-MD5.
        S3ClientBuilder builder = S3Client.builder()
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .overrideConfiguration(all -> all.apiCallAttemptTimeout(ATTEMPT));
        String url = endpoint != null ? endpoint : first(environment, "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
        String region = first(environment, "AWS_REGION", "AWS_DEFAULT_REGION");
        if (url != null) {
            builder.endpointOverride(endpoint(url)).forcePathStyle(true).region(Region.US_EAST_1);
        }
        if (region != null) {
            builder.region(Region.of(region));
        }
        String id = first(environment, "AWS_ACCESS_KEY_ID");
        String secret = first(environment, "AWS_SECRET_ACCESS_KEY");
        String session = first(environment, "AWS_SESSION_TOKEN");
        if (id != null && secret != null) {
            builder.credentialsProvider(StaticCredentialsProvider.create(
                    session == null
                            ? AwsBasicCredentials.create(id, secret)
                            : AwsSessionCredentials.create(id, secret, session)));
        }
        try {
            String name = SCHEME + parts.group(1) + (path.isEmpty() ? "" : "/" + path);
            return new S3Store(builder.build(), name, parts.group(1), path.isEmpty() ? "" : path + "/");
        } catch (SdkException e) {
            throw CliException.usage(location + ": " + brief(e))
                    .advise("Set AWS_REGION, or give --s3-endpoint for a server that is not Amazon's.");
        }
    }

    private static URI endpoint(String url) {
        if (!url.strip().matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
            throw CliException.usage("the S3 endpoint is not a URL such as https://storage.example.com:9000");
        }
        return URI.create(url.strip());
    }

    private static @Nullable String first(Map<String, String> environment, String... names) {
        return Stream.of(names)
                .map(name -> environment.getOrDefault(name, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse(null);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<String> list() throws IOException {
        return call(
                "",
                () -> client.listObjectsV2Paginator(all -> all.bucket(bucket).prefix(prefix)).contents().stream()
                        .map(object -> object.key().substring(prefix.length()))
                        .filter(key -> !key.isEmpty() && !key.endsWith("/"))
                        .toList());
    }

    @Override
    public InputStream get(String key) throws IOException {
        return call(key, () -> client.getObject(get -> get.bucket(bucket).key(prefix + key)));
    }

    @Override
    public void put(String key, byte[] content) throws IOException {
        call(
                key,
                () -> client.putObject(
                        put -> put.bucket(bucket)
                                .key(prefix + key)
                                .contentMD5(md5(content))
                                .overrideConfiguration(one -> one.apiCallAttemptTimeout(patience(content.length))),
                        RequestBody.fromBytes(content)));
    }

    /** One request takes at most 5 GiB, and a failure in it would lose all of that, so a large file goes in parts. */
    @Override
    public void put(String key, Path content) throws IOException {
        long bytes = Files.size(content);
        if (bytes <= LEAST_PART_BYTES) {
            put(key, Files.readAllBytes(content));
            return;
        }
        String upload = call(
                        key,
                        () -> client.createMultipartUpload(
                                begin -> begin.bucket(bucket).key(prefix + key)))
                .uploadId();
        try (InputStream in = Files.newInputStream(content)) {
            List<CompletedPart> parts = new ArrayList<>();
            int partBytes = Math.toIntExact(Math.max(LEAST_PART_BYTES, bytes / MAX_PARTS + 1));
            for (long sent = 0; sent < bytes; sent += partBytes) {
                parts.add(putPart(key, upload, parts.size() + 1, in.readNBytes(partBytes)));
            }
            call(
                    key,
                    () -> client.completeMultipartUpload(end -> end.bucket(bucket)
                            .key(prefix + key)
                            .uploadId(upload)
                            .multipartUpload(all -> all.parts(parts))
                            .overrideConfiguration(one -> one.apiCallAttemptTimeout(patience(bytes)))));
        } catch (IOException e) {
            try {
                client.abortMultipartUpload(
                        abort -> abort.bucket(bucket).key(prefix + key).uploadId(upload));
            } catch (SdkException stillDown) {
                e.addSuppressed(stillDown);
            }
            throw e;
        }
    }

    private CompletedPart putPart(String key, String upload, int number, byte[] content) throws IOException {
        String tag = call(
                        key,
                        () -> client.uploadPart(
                                put -> put.bucket(bucket)
                                        .key(prefix + key)
                                        .uploadId(upload)
                                        .partNumber(number)
                                        .contentMD5(md5(content))
                                        .overrideConfiguration(
                                                one -> one.apiCallAttemptTimeout(patience(content.length))),
                                RequestBody.fromBytes(content)))
                .eTag();
        return CompletedPart.builder().partNumber(number).eTag(tag).build();
    }

    private static String md5(byte[] content) {
        return Base64.getEncoder().encodeToString(DigestUtils.md5(content));
    }

    private static Duration patience(long bytes) {
        return ATTEMPT.plusSeconds(bytes / MIN_BYTES_PER_SECOND);
    }

    @Override
    public void delete(String key) throws IOException {
        call(key, () -> client.deleteObject(delete -> delete.bucket(bucket).key(prefix + key)));
    }

    private <T> T call(String key, Supplier<T> request) throws IOException {
        String place = key.isEmpty() ? name : name + "/" + key;
        try {
            return request.get();
        } catch (NoSuchKeyException e) {
            throw new NoSuchFileException(place);
        } catch (SdkException | UncheckedIOException e) {
            throw new IOException(place + ": " + brief(e), e);
        }
    }

    /** The library's own words run to pages, and a server's may repeat what was signed. */
    private static String brief(RuntimeException failure) {
        if (failure instanceof S3Exception refusal) {
            String code = refusal.awsErrorDetails() == null
                    ? null
                    : refusal.awsErrorDetails().errorCode();
            return "the server answered " + refusal.statusCode() + (code == null ? "" : " " + code);
        }
        String message = String.valueOf(failure.getMessage());
        return message.startsWith("Unable to load credentials")
                ? "there are no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
                : message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS));
    }

    @Override
    public void close() {
        client.close();
    }
}
