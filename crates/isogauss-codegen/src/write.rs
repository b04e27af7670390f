//! Writing generated files into a folder, over nothing but other generated files.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::draft::{self, Draft};
use crate::header::MARKER;

/// After a failure the folder is as it was, or is gone if it was new.
pub(crate) fn all_or_none(folder: &Path, files: &[(String, String)]) -> io::Result<Vec<PathBuf>> {
    let is_missing =
        |path: &&Path| !path.as_os_str().is_empty() && path.symlink_metadata().is_err();
    let missing: Vec<_> = folder.ancestors().take_while(is_missing).collect();
    let written = create(folder).and_then(|()| replace(folder, files));
    if written.is_err() {
        for path in missing {
            let _ = fs::remove_dir(path);
        }
    }
    written?;
    Ok(files.iter().map(|(name, _)| folder.join(name)).collect())
}

fn create(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => io::Error::new(error.kind(), "it is no folder; name a folder"),
        _ => error,
    })
}

fn replace(folder: &Path, files: &[(String, String)]) -> io::Result<()> {
    let start = |(name, text): &(String, String)| {
        let draft = Draft::beside(folder.join(name), old_file(folder, name)?.as_ref())?;
        draft.file.as_file().write_all(text.as_bytes())?;
        Ok(draft)
    };
    draft::publish(files.iter().map(start).collect::<io::Result<_>>()?)
}

/// The generated file that `name` will replace, if there is one.
fn old_file(folder: &Path, name: &str) -> io::Result<Option<Metadata>> {
    let path = folder.join(name);
    let old = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        old => old?,
    };
    let mut start = Vec::new();
    if old.is_file() {
        // Opening it for writing too proves that the user may replace it.
        let file = File::options().read(true).append(true).open(path)?;
        file.take(MARKER.len() as u64).read_to_end(&mut start)?;
    }
    if start != MARKER.as_bytes() {
        let message = format!(
            "{name} is there already, and is not a generated file; move it, or give another name"
        );
        return Err(io::Error::new(ErrorKind::AlreadyExists, message));
    }
    Ok(Some(old))
}
