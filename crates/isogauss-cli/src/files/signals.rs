//! Signals that would end the process while it writes.

/// Makes a write past the limit on file size fail with an error, where it would kill the process.
pub fn survive_size_limit() {
    #[cfg(unix)]
    {
        static ONCE: std::sync::Once = std::sync::Once::new();
        // Should this fail, the signal keeps its usual effect.
        ONCE.call_once(|| {
            let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
        });
    }
}

/// Calls `tidy` when a signal asks the process to end, and then lets the signal end it. What `lock`
/// returns is held to the end.
#[cfg(unix)]
pub fn before_ending<T: 'static>(lock: fn() -> T, tidy: fn(&mut T)) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    // A signal that the caller ignores, as `nohup` does, stays ignored where the system tells us.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())
        .unwrap_or(0);
    let watched = [SIGHUP, SIGINT, SIGQUIT, SIGTERM]
        .into_iter()
        .filter(|signal| ignored >> (signal - 1) & 1 == 0);
    let mut signals = signal_hook::iterator::Signals::new(watched)?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            let mut held = lock();
            tidy(&mut held);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn before_ending<T>(_: fn() -> T, _: fn(&mut T)) -> std::io::Result<()> {
    Ok(())
}
