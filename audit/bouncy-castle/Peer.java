import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.util.Arrays;
import java.util.Date;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pqc.crypto.falcon.FalconPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.util.PrivateKeyFactory;

/**
 * Bouncy Castle's side of an exchange of Falcon keys, in the current folder. `write SCHEME` makes
 * the files theirs.*, and `read SCHEME` checks the files ours.* and signs with their key.
 */
public class Peer {
    public static void main(String[] args) throws Exception {
        Security.addProvider(new BouncyCastleProvider());
        if (args[0].equals("write")) {
            write(args[1]);
        } else {
            read(args[1]);
        }
    }

    static void write(String scheme) throws Exception {
        var generator = KeyPairGenerator.getInstance(scheme, "BC");
        KeyPair pair = generator.generateKeyPair(), root = generator.generateKeyPair();
        PrivateKey secret = pair.getPrivate();
        var plain = new JcaPKCS8Generator(secret, null);
        var cipher = new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                .setProvider("BC").setPassword("password".toCharArray()).build();
        var encrypted = new JcaPKCS8Generator(secret, cipher).generate();
        var leaf = certificate(scheme, root, "CN=leaf", pair.getPublic());
        var authority = certificate(scheme, root, "CN=root", root.getPublic());
        var raw = (FalconPrivateKeyParameters) PrivateKeyFactory.createKey(secret.getEncoded());

        save("theirs.key.der", secret.getEncoded());
        save("theirs.key.pem", pem(plain));
        save("theirs.key.raw", raw.getEncoded());
        save("theirs.key.combined", pem(leaf, plain, authority));
        save("theirs.pub.der", pair.getPublic().getEncoded());
        save("theirs.pub.pem", pem(pair.getPublic()));
        save("theirs.pub.raw", raw.getPublicKey());
        save("theirs.pub.certificate", leaf.getEncoded());
        save("theirs.pub.chain", pem(authority, leaf));
        save("theirs.pub.combined", pem(plain, leaf, authority));
        save("theirs.encrypted.der", encrypted.getContent());
        save("theirs.encrypted.pem", pem(encrypted));
        save("theirs.sig", sign(scheme, secret));
    }

    static void read(String scheme) throws Exception {
        var secretInfo = (PrivateKeyInfo) parse("ours.key");
        var publicInfo = (SubjectPublicKeyInfo) parse("ours.pub");
        PrivateKey secret = BouncyCastleProvider.getPrivateKey(secretInfo);
        PublicKey open = BouncyCastleProvider.getPublicKey(publicInfo);
        // Encoded afresh, and not from the bytes that were read.
        var again = org.bouncycastle.pqc.crypto.util.PrivateKeyInfoFactory
                .createPrivateKeyInfo(PrivateKeyFactory.createKey(secretInfo));
        require(Arrays.equals(again.getEncoded(), secretInfo.getEncoded()), "the same PKCS #8");
        byte[] message = load("message");
        require(verifies(scheme, open, message, "ours.sig"), "our signature");
        require(!verifies(scheme, open, new byte[1], "ours.sig"), "a refusal of another message");
        save("ours.signed-by-them", sign(scheme, secret));

        var theirs = BouncyCastleProvider.getPublicKey((SubjectPublicKeyInfo) parse("theirs.pub.pem"));
        for (String form : new String[] {"der", "pem", "raw", "combined"}) {
            require(verifies(scheme, theirs, message, "theirs.key." + form + ".sig"), form);
        }
    }

    static X509CertificateHolder certificate(String scheme, KeyPair root, String name, PublicKey key)
            throws Exception {
        var signer = new JcaContentSignerBuilder(scheme).setProvider("BC").build(root.getPrivate());
        return new JcaX509v3CertificateBuilder(new X500Name("CN=root"), BigInteger.ONE, new Date(),
                new Date(), new X500Name(name), key).build(signer);
    }

    static byte[] sign(String scheme, PrivateKey key) throws Exception {
        var signer = Signature.getInstance(scheme, "BC");
        signer.initSign(key);
        signer.update(load("message"));
        return signer.sign();
    }

    static boolean verifies(String scheme, PublicKey key, byte[] message, String file) throws Exception {
        var verifier = Signature.getInstance(scheme, "BC");
        verifier.initVerify(key);
        verifier.update(message);
        return verifier.verify(load(file));
    }

    static byte[] pem(Object... objects) throws Exception {
        var text = new StringWriter();
        try (var writer = new JcaPEMWriter(text)) {
            for (Object object : objects) {
                writer.writeObject(object);
            }
        }
        return text.toString().getBytes();
    }

    static Object parse(String file) throws Exception {
        return new PEMParser(new StringReader(new String(load(file)))).readObject();
    }

    static byte[] load(String file) throws Exception {
        return Files.readAllBytes(Path.of(file));
    }

    static void save(String file, byte[] bytes) throws Exception {
        Files.write(Path.of(file), bytes);
    }

    static void require(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError("Bouncy Castle did not get " + what);
        }
    }
}
