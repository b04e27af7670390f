# The release build wipes all the stack that it uses, and keeps to the default floating-point modes
[[ $(uname -sm) == "Linux x86_64" ]] || skip_for_cpu "the host's tests run on x86-64 Linux only"
cargo test --release --locked -p isogauss-audit --test host
