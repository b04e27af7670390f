//! How generated files and the command's outputs are replaced: whole, and all of them or none.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

/// A file that vanishes unless it is [published](publish).
#[derive(Debug)]
pub struct Draft {
    /// Where to write.
    pub file: NamedTempFile,
    /// Absent if the file has its final name already.
    target: Option<PathBuf>,
}

impl Draft {
    /// Starts a file beside `target`, with the permissions of the `old` file there, if any.
    pub fn beside(target: PathBuf, old: Option<&Metadata>) -> io::Result<Self> {
        // Nobody may open it before it has the old file's permissions.
        let mode = if old.is_some() { 0o600 } else { 0o666 };
        let file = Builder::new()
            .prefix(".isogauss-")
            .suffix(".tmp")
            .make_in(folder(&target), |path| create(path, mode))?;
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only some users may give a file away.
                let _ = fchown(&file, None, Some(old.gid()));
                let _ = fchown(&file, Some(old.uid()), None);
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        let target = Some(target);
        Ok(Self { file, target })
    }

    /// Starts `target` itself, which must not exist, with the Unix permissions `mode`.
    pub fn claim(target: &Path, mode: u32) -> io::Result<Self> {
        let file = Builder::new()
            .prefix(target.file_name().ok_or(io::ErrorKind::IsADirectory)?)
            .rand_bytes(0)
            .make_in(folder(target), |path| create(path, mode))?;
        Ok(Self { file, target: None })
    }
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn create(path: &Path, mode: u32) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    options.write(true).create_new(true).open(path)
}

/// The folder that holds `path`.
pub fn folder(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

/// Puts every draft in its target's place. After a failure, every target is as it was.
pub fn publish(drafts: Vec<Draft>) -> io::Result<()> {
    publish_by(drafts, |from, to| fs::rename(from, to))
}

fn publish_by(
    mut drafts: Vec<Draft>,
    mut rename: impl FnMut(&Path, &Path) -> io::Result<()>,
) -> io::Result<()> {
    let (mut moves, mut backups) = (Vec::new(), Vec::new());
    for (index, Draft { file, target }) in drafts.iter().enumerate() {
        // Some file systems report a full disk only now.
        file.as_file().sync_all()?;
        let Some(target) = target else { continue };
        // An old file is kept for as long as a later step can fail.
        if index + 1 < drafts.len() && target.exists() {
            backups.push(file.path().with_extension("old"));
            moves.push((target.clone(), file.path().with_extension("old")));
        }
        moves.push((file.path().to_owned(), target.clone()));
    }
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = rename(from, to) {
            let mut undone = moves[..done].iter().rev();
            return Err(match undone.try_for_each(|(from, to)| rename(to, from)) {
                Ok(()) => error,
                Err(_) => io::Error::other(format!("{error}; old files are kept as {backups:?}")),
            });
        }
    }
    for draft in &mut drafts {
        draft.file.disable_cleanup(true);
    }
    for backup in backups {
        let _ = fs::remove_file(backup);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_at_any_step_leaves_the_old_files() {
        for failing in 1..=4 {
            let folder = tempfile::tempdir().unwrap();
            let [a, b, c] = ["a", "b", "c"].map(|name| folder.path().join(name));
            for path in [&a, &c] {
                fs::write(path, "old").unwrap();
            }
            let drafts = [&a, &b, &c].map(|path| Draft::beside(path.clone(), None).unwrap());
            let mut step = 0;
            let rename = |from: &Path, to: &Path| {
                step += 1;
                if step == failing {
                    return Err(io::ErrorKind::StorageFull.into());
                }
                fs::rename(from, to)
            };
            assert!(publish_by(drafts.into(), rename).is_err());
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
            assert_eq!([a, c].map(|path| fs::read(path).unwrap()), [b"old"; 2]);
        }
    }
}
