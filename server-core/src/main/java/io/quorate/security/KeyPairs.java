package io.quorate.security;

import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.KeyException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.security.spec.ECGenParameterSpec;

/** Makes keys, and proves who holds one. */
public final class KeyPairs {
    private KeyPairs() {}

    /** Throws if the key is not the certificate's. The JDK takes any key with any certificate, and then fails every handshake. */
    public static void check(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        if (!match(key, certificate)) {
            throw new KeyException("the key does not belong to the certificate");
        }
    }

    private static boolean match(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        if (key instanceof RSAKey own) {
            return certificate.getPublicKey() instanceof RSAKey shown
                    && own.getModulus().equals(shown.getModulus());
        }
        byte[] message = certificate.getEncoded();
        byte[] signed = sign(key, message);
        try {
            return verifies(certificate.getPublicKey(), message, signed);
        } catch (InvalidKeyException | SignatureException ofAnotherKind) {
            return false;
        }
    }

    /** On the curve that every TLS library has. */
    public static KeyPair generate() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }

    public static byte[] sign(PrivateKey key, byte[] message) throws GeneralSecurityException {
        Signature signature = signature(key);
        signature.initSign(key);
        signature.update(message);
        return signature.sign();
    }

    public static boolean verifies(PublicKey key, byte[] message, byte[] signed) throws GeneralSecurityException {
        Signature signature = signature(key);
        signature.initVerify(key);
        signature.update(message);
        return signature.verify(signed);
    }

    private static Signature signature(Key key) throws GeneralSecurityException {
        return Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "EC" -> "SHA256withECDSA";
                    case "DSA" -> "SHA256withDSA";
                    case "RSA" -> "SHA256withRSA";
                    default -> key.getAlgorithm();
                });
    }
}
