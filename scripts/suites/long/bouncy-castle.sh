# Falcon keys, certificates and signatures, to and from Bouncy Castle
# Not in scripts/tools, all of which CI installs.
{ have javac && have mvn; } || skip "a JDK 17 or later and Maven are needed"
cargo build --quiet "${WORKSPACE[@]}" --bin isogauss
isogauss=$(realpath "${CARGO_TARGET_DIR:-target}/debug/isogauss")
cp audit/bouncy-castle/* "$SCRATCH"
cd "$SCRATCH"
mvn --quiet --batch-mode org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies \
    -DoutputDirectory=jars
export CLASSPATH="$SCRATCH:$SCRATCH/jars/*"
javac Peer.java

for scheme in falcon-512 falcon-1024; do
    mkdir "$SCRATCH/$scheme"
    cd "$SCRATCH/$scheme"
    echo "a message" >message
    java Peer write "$scheme"
    for key in theirs.pub.* theirs.key.*; do
        named=()
        [[ $key != *.raw ]] || named=(--scheme "$scheme")
        "$isogauss" pubkey --key "$key" "${named[@]}" --format spki --der -o - | cmp - theirs.pub.der
        case $key in
        *.pub.*) "$isogauss" verify --key "$key" "${named[@]}" --signature theirs.sig message ;;
        *) "$isogauss" sign --key "$key" "${named[@]}" message -o "$key.sig" ;;
        esac
    done
    for key in theirs.encrypted.*; do
        if "$isogauss" sign --key "$key" message -o sig 2>error; then die "$key was read"; fi
        grep -q 'decrypt it' error || die "$(cat error)"
    done

    "$isogauss" keygen --scheme "$scheme" --format pkcs8 -o ours
    "$isogauss" sign --key ours.key message -o ours.sig
    java Peer read "$scheme"
    "$isogauss" verify --key ours.pub --signature ours.signed-by-them message

    # The peer must notice a signature by another key.
    cp theirs.sig ours.sig
    if java Peer read "$scheme" 2>error; then die "the planted signature passed"; fi
    grep -q 'did not get our signature' error || die "$(cat error)"
done
