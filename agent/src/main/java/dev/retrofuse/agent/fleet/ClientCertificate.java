package dev.retrofuse.agent.fleet;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * One connection's certificate, from the key store that the {@code javax.net.ssl.keyStore*} properties name. The JDK
 * reads those only for its default context, which is the app's.
 *
 * <p>The store is opened only once Redis asks for a certificate. The app may have named it for another purpose, and
 * keep the password to itself.
 */
final class ClientCertificate implements X509KeyManager {
    private static final String KEY_STORE = "javax.net.ssl.keyStore";

    private @Nullable X509KeyManager keys;

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return keys().chooseClientAlias(keyTypes, issuers, socket);
    }

    @Override
    public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
        return keys().getClientAliases(keyType, issuers);
    }

    @Override
    public X509Certificate @Nullable [] getCertificateChain(String alias) {
        return keys().getCertificateChain(alias);
    }

    @Override
    public @Nullable PrivateKey getPrivateKey(String alias) {
        return keys().getPrivateKey(alias);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
        return null;
    }

    private synchronized X509KeyManager keys() {
        if (keys == null) {
            String file = System.getProperty(KEY_STORE, "");
            try {
                keys = read(file);
            } catch (GeneralSecurityException | IOException e) {
                // With no cause, since the log shows only the innermost one, and that does not name the file.
                throw new IllegalStateException("cannot read " + KEY_STORE + " " + file + ": " + e);
            }
        }
        return keys;
    }

    private static X509KeyManager read(String file) throws GeneralSecurityException, IOException {
        String type = System.getProperty(KEY_STORE + "Type", KeyStore.getDefaultType());
        String provider = System.getProperty(KEY_STORE + "Provider", "");
        String secret = System.getProperty(KEY_STORE + "Password", "");
        char[] password = secret.isEmpty() ? null : secret.toCharArray();
        KeyStore store = provider.isEmpty() ? KeyStore.getInstance(type) : KeyStore.getInstance(type, provider);
        // NONE is the JDK's word for a store that is not a file, such as a hardware token.
        try (InputStream in = file.isEmpty() || file.equals("NONE") ? null : new FileInputStream(file)) {
            store.load(in, password);
        }
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, password);
        return (X509KeyManager) factory.getKeyManagers()[0];
    }
}
