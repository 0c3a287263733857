//! Replacing a file so that a reader, or a crash, sees the old one or the new one, whole.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::NamedTempFile;

/// How the name of a file starts until it is in its place.
pub const STAGED: &str = ".botmark-staged-";

/// A file written in full beside its destination, but not yet in its place.
pub struct Staged {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Staged {
    pub fn new(
        destination: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<Self> {
        let stage = || {
            let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty());
            let folder = folder.unwrap_or(Path::new("."));
            fs::create_dir_all(folder)?;
            let mut file = tempfile::Builder::new()
                .prefix(STAGED)
                // The default mode would hide reports from the instructor's colleagues.
                .make_in(folder, |path| fs::File::create_new(path))?;
            let mut writer = BufWriter::new(&mut file);
            fill(&mut writer)?;
            writer.flush()?;
            drop(writer);
            io::Result::Ok(file)
        };
        let file = stage().with_context(|| cannot_write(destination))?;
        Ok(Self { file, destination: destination.to_owned() })
    }

    /// Whether it will replace a file with other contents. Neither is held in memory.
    pub fn alters_a_file(&self) -> bool {
        let hash = |path: &Path| {
            io::Result::Ok(blake3::Hasher::new().update_reader(fs::File::open(path)?)?.finalize())
        };
        hash(&self.destination).is_ok_and(|old| hash(self.file.path()).is_ok_and(|new| new != old))
    }

    /// Waits for the disk, for files that must survive a power cut.
    pub fn synced(self) -> anyhow::Result<Self> {
        self.file.as_file().sync_all().with_context(|| cannot_write(&self.destination))?;
        Ok(self)
    }

    pub fn commit(self) -> anyhow::Result<()> {
        let Self { file, destination } = self;
        file.persist(&destination)
            .map_err(|error| error.error)
            .with_context(|| cannot_write(&destination))?;
        Ok(())
    }
}

/// Replaces `path` with `bytes`, making its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    Staged::new(path, |file| file.write_all(bytes.as_ref()))?.commit()
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {} (check the folder's permissions and free space)", path.display())
}
