//! The drafts on disk, which a signal removes before it ends the process.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use isogauss_codegen::draft::{self, Draft};

use super::signals;

type Drafts = MutexGuard<'static, BTreeMap<PathBuf, Draft>>;

/// Each draft is created, published and removed under the lock, so a signal misses none.
fn drafts() -> Drafts {
    static DRAFTS: Mutex<BTreeMap<PathBuf, Draft>> = Mutex::new(BTreeMap::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The drafts, once signals are sure to remove them.
fn watched_drafts() -> io::Result<Drafts> {
    static WATCHING: AtomicBool = AtomicBool::new(false);
    let drafts = drafts();
    if !WATCHING.load(Relaxed) {
        signals::survive_size_limit();
        signals::before_ending(self::drafts, |drafts| drafts.clear())?;
        WATCHING.store(true, Relaxed);
    }
    Ok(drafts)
}

/// Runs `work`, which has drafts of its own, to its end before a signal can end the process.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    watched_drafts().map(|_held| work())
}

/// Stands for one of the drafts.
pub struct Pending(PathBuf);

impl Pending {
    pub fn start(make: impl FnOnce() -> io::Result<Draft>) -> io::Result<(File, Self)> {
        let mut drafts = watched_drafts()?;
        let draft = make()?;
        let file = draft.file.as_file().try_clone()?;
        let path = draft.file.path().to_owned();
        drafts.insert(path.clone(), draft);
        Ok((file, Self(path)))
    }

    pub fn publish(self) -> io::Result<()> {
        let mut drafts = drafts();
        draft::publish(drafts.remove(&self.0).into_iter().collect())
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        drafts().retain(|path, _| *path != self.0);
    }
}
