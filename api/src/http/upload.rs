//! Files that are streamed to an import, within bounds of size, time and number.

use axum::body::Bytes;
use firstcome_core::domain::{ErrorCode, Import};
use firstcome_shared::ops::{self, imports::LONGEST_UPLOAD};
use futures_util::{Stream, StreamExt, stream};
use tokio::{
    sync::Semaphore,
    time::{Duration, Instant, timeout_at},
};

use super::{Problem, Result};

const AT_ONCE: usize = 4;
const LONGEST_SILENCE: Duration = Duration::from_secs(10);

pub struct Uploads(Semaphore);

impl Default for Uploads {
    fn default() -> Self {
        Self(Semaphore::new(AT_ONCE))
    }
}

impl Uploads {
    /// `announced` is what the request says of its length.
    pub fn receive<E>(
        &self,
        announced: u64,
        body: impl Stream<Item = Result<Bytes, E>> + Unpin,
    ) -> Result<impl Stream<Item = Result<Bytes>>> {
        let too_large = || Problem::new(ErrorCode::TooLarge, "The file is larger than 100 MB.");
        if announced > Import::MAX_BYTES as u64 {
            return Err(too_large());
        }
        let (place, end) = (self.0.try_acquire().map_err(|_| ops::Error::Overloaded)?, Instant::now() + LONGEST_UPLOAD);
        Ok(stream::try_unfold((body, 0, place), move |(mut body, length, place)| async move {
            match timeout_at(end.min(Instant::now() + LONGEST_SILENCE), body.next()).await {
                Err(_) => {
                    Err(Problem::new(ErrorCode::Timeout, "The file stalled for 10 seconds, or took over 10 minutes."))
                }
                Ok(None) => Ok(None),
                Ok(Some(Err(_))) => Err(Problem::malformed("The file broke off.")),
                Ok(Some(Ok(bytes))) => match length + bytes.len() {
                    length @ ..=Import::MAX_BYTES => Ok(Some((bytes, (body, length, place)))),
                    _ => Err(too_large()),
                },
            }
        }))
    }
}
