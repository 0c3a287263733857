//! A file that is locked while its owner lives, however that ends. It keeps writers apart, and
//! tells what a killed run left from what a running one is using.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// Dropping it removes the file. On a file system without locks it is always had.
pub struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// `None` if another run holds it.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        loop {
            let file = open(path)?;
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(None);
            } else if is_at(&file, path) {
                return Ok(Some(Self { file, path: path.to_owned() }));
            }
        }
    }

    /// For a lock that is only ever held for a moment.
    pub fn wait(path: &Path) -> io::Result<Self> {
        loop {
            let file = open(path)?;
            file.lock().ok();
            if is_at(&file, path) {
                return Ok(Self { file, path: path.to_owned() });
            }
        }
    }

    /// A new file in `folder`, with random letters in the middle of its name.
    pub fn fresh(folder: &Path, prefix: &str, suffix: &str) -> io::Result<Self> {
        loop {
            let mut builder = tempfile::Builder::new();
            builder.prefix(prefix).suffix(suffix).disable_cleanup(true);
            // The default mode would hide reports from the instructor's colleagues.
            let (file, path) = builder.make_in(folder, |path| File::create_new(path))?.into_parts();
            file.lock().ok();
            if is_at(&file, &path) {
                return Ok(Self { file, path: path.to_path_buf() });
            }
        }
    }

    /// The lock at `path`, only if its owner is known to have gone.
    pub fn abandoned(path: &Path) -> Option<Self> {
        // Opening anything but a regular file could block.
        path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        let file = File::options().read(true).write(true).open(path).or_else(|_| File::open(path));
        let file = file.ok().filter(|file| file.try_lock().is_ok() && is_at(file, path))?;
        Some(Self { file, path: path.to_owned() })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Another user's may not be ours to remove, and a staged file has moved to its place.
        fs::remove_file(&self.path).ok();
    }
}

/// A colleague's lock may be readable only.
fn open(path: &Path) -> io::Result<File> {
    let writable = File::options().write(true).create(true).truncate(false).open(path);
    writable.or_else(|error| File::open(path).map_err(|_| error))
}

/// False if its last holder removed the file between our opening and our locking it.
#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |about: fs::Metadata| (about.dev(), about.ino());
    file.metadata().map(identity).ok() == path.metadata().map(identity).ok()
}

#[cfg(not(unix))]
fn is_at(_: &File, path: &Path) -> bool {
    path.exists()
}
