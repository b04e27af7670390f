# Measured times of fixed against random secrets, on each back end of this CPU; best when it is idle
cargo run --release --locked -p isogauss-audit --bin timing
