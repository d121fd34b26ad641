package io.quorate.cli.cluster;

import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Arrays;
import javax.net.ssl.SSLException;

/** Questions about addresses, and network failures in words. */
public final class Network {
    static final String NO_ANSWER = "no answer in time";

    private Network() {}

    public static String describe(IOException failure) {
        if (failure instanceof SocketTimeoutException) {
            return NO_ANSWER;
        }
        if (failure instanceof UnknownHostException) {
            return "the host name does not resolve";
        }
        if (failure instanceof ConnectException) {
            return "connection refused";
        }
        return (failure instanceof SSLException ? "TLS failed: " : "") + failure.getMessage();
    }

    /** Whether the host is this machine. */
    public static boolean isLocal(String host) throws IOException {
        InetAddress address = InetAddress.getByName(host);
        return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    }

    static boolean isLoopback(String host) throws UnknownHostException {
        return Arrays.stream(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
    }

    /** Whether two spellings, such as a name and a literal, lead to one place. */
    static boolean same(Endpoint one, Endpoint other) {
        try {
            return one.port() == other.port()
                    && InetAddress.getByName(one.host()).equals(InetAddress.getByName(other.host()));
        } catch (UnknownHostException e) {
            return one.equals(other);
        }
    }
}
