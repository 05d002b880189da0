//! Exclusion between processes.

use std::{
    fs::{File, TryLockError},
    path::Path,
};

use anyhow::{Context, Result};

/// A lock on a file. The kernel lets go of it when its holder ends, so it is never stale.
pub(crate) struct Lock(File);

impl Lock {
    /// Gives `None` while someone else holds it.
    pub fn try_take(path: &Path) -> Result<Option<Self>> {
        let failure = || format!("cannot lock {}", path.display());
        let file = File::options().create(true).append(true).open(path).with_context(failure)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(failure),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread is just starting shares the open file for a moment.
        let _ = self.0.unlock();
    }
}
