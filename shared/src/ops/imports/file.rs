//! A worker's copy of an import's file. The file is read on separate threads, so that reading delays no sale.

use std::{io::Write, sync::Arc};

use firstcome_core::{
    domain::{Import, ImportKind, MappingEffects, RowError},
    input::{
        sheet::{HeaderGuess, Row},
        typed::Notation,
    },
};
use parking_lot::Mutex;
use tokio::{sync::mpsc, task::spawn_blocking};

use crate::{
    ops::Service,
    sheets::{Table, scratch},
    store::{Error, Workload, imports, installation},
};

/// The limit on the text in a chunk. A row limit is not enough, because many cells of a workbook can share one long
/// text.
const MAX_CHUNK_BYTES: usize = 1 << 20;

/// Chunks are small, because a sale of the same product or campaign must wait for the chunk's commit.
fn rows_per_chunk(kind: ImportKind) -> usize {
    match kind {
        ImportKind::Drops => 25,
        ImportKind::Products => 100,
        ImportKind::Customers => 2_000,
        ImportKind::Codes => 5_000,
    }
}

/// The reason why an import's run cannot continue.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The import ends with this error.
    #[error("{}", .0.message)]
    File(RowError),
    #[error(transparent)]
    Store(#[from] Error),
}

pub struct File {
    table: Arc<Mutex<Table>>,
    kind: ImportKind,
    pub notation: Notation,
}

impl File {
    /// Copies the file out of MySQL and finds its header. The columns are stored in `import` even if the file is
    /// refused.
    pub async fn fetch(service: &Service, import: &mut Import) -> Result<Self, RunError> {
        let (kind, encoding) = (import.options.kind, import.options.encoding.clone());
        let zone = import.options.time_zone.parse().map_err(|_| Error::Damaged("an unknown time zone".into()))?;
        let currency = installation::currency(&mut service.store.connect(Workload::Report).await?).await?;
        let notation = Notation { zone, currency: currency.ok_or(Error::MissingRow)? };

        let (mut copy, mut next) = (scratch::empty(), 0);
        loop {
            let parts =
                imports::parts_from(&mut service.store.connect(Workload::Report).await?, import.id, next).await?;
            if parts.is_empty() {
                break;
            }
            next += parts.len();
            copy = on_own_thread(move || {
                parts.iter().try_for_each(|part| copy.write_all(part)).map_err(scratch::failed)?;
                Ok(copy)
            })
            .await?;
        }
        let mapping = import.options.mapping.clone();
        let (opened, guess) = on_own_thread(move || {
            let mut guess = HeaderGuess::default();
            let opened = Table::open(copy, encoding.as_deref(), (kind, mapping), notation, &mut guess);
            Ok((opened, guess))
        })
        .await?;
        (import.file_columns, import.possible_header) = (guess.columns, guess.possible_header);
        Ok(Self { table: Arc::new(Mutex::new(opened.map_err(RunError::File)?)), kind, notation })
    }

    pub fn ignored_columns(&self) -> Vec<String> {
        self.table.lock().ignored_columns().to_vec()
    }

    /// Refuses a file that has no rows, or too many.
    pub async fn count_rows(&self) -> Result<(usize, MappingEffects), RunError> {
        let (table, most) = (self.table.clone(), self.kind.max_rows());
        on_own_thread(move || {
            let mut rows = 0;
            let effects = table.lock().read(|_| {
                rows += 1;
                rows <= most
            })?;
            match rows {
                0 if effects.skipped > 0 => Err(RowError::of_file("The mapping skips every row of the file.")),
                0 => Err(RowError::of_file("The file has no rows below its header.")),
                _ if rows <= most => Ok((rows, effects)),
                _ if most < Import::MAX_ROWS => {
                    Err(RowError::of_file("The file has more than 100,000 rows. Split it."))
                }
                _ => Err(RowError::of_file("The file has more than 1,000,000 rows. Split it.")),
            }
        })
        .await
    }

    /// Returns the rows after the first `skip` rows, in chunks. Reading stops when the receiver is dropped.
    pub fn chunks(&self, mut skip: usize) -> mpsc::Receiver<Result<Vec<Row>, RowError>> {
        let (table, max_rows) = (self.table.clone(), rows_per_chunk(self.kind));
        let (chunks, receiver) = mpsc::channel(1);
        spawn_blocking(move || {
            let (mut rows, mut bytes) = (Vec::new(), 0);
            let read = table.lock().read(|row| {
                if skip > 0 {
                    skip -= 1;
                    return true;
                }
                bytes += row.text_bytes();
                rows.push(row);
                if rows.len() < max_rows && bytes < MAX_CHUNK_BYTES {
                    return true;
                }
                bytes = 0;
                chunks.blocking_send(Ok(std::mem::take(&mut rows))).is_ok()
            });
            if read.is_err() || !rows.is_empty() {
                // If the receiver has been dropped, the run has ended anyway.
                let _ = chunks.blocking_send(read.map(|_| rows));
            }
        });
        receiver
    }
}

async fn on_own_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, RowError> + Send + 'static,
) -> Result<T, RunError> {
    spawn_blocking(work).await.map_err(|panic| Error::Panic(panic.to_string()))?.map_err(RunError::File)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn long_rows_fill_a_chunk_before_their_number_does() {
        let (kind, mut copy) = (ImportKind::Codes, scratch::empty());
        let notation = Notation { zone: chrono_tz::UTC, currency: "USD".parse().unwrap() };
        write!(copy, "code\n{}", format!("{}\n", "x".repeat(4_096)).repeat(600)).unwrap();
        let table = Table::open(copy, None, (kind, Default::default()), notation, &mut HeaderGuess::default());
        let table = Arc::new(Mutex::new(table.unwrap()));

        let (mut chunks, mut sizes) = (File { table, kind, notation }.chunks(10), Vec::new());
        while let Some(rows) = chunks.recv().await {
            sizes.push(rows.unwrap().len());
        }
        assert_eq!(sizes, [256, 256, 78]);
    }
}
