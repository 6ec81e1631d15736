//! The limits on a request, and where its review runs. `docs/limits.md` gives the reasons.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::engine::model::grammars;
use crate::engine::model::json;

/// An update carries two objects of up to 3 MiB, and Go's escaping can make each byte six.
pub const BODY_BYTES: usize = 40 << 20;
/// Two objects of 3 MiB hold fewer values than this, since each takes at least a byte and a half.
pub const VALUES: usize = 4_200_000;
/// Bytes of large bodies held at once.
const BUFFERED_BYTES: usize = 96 << 20;
/// Reviews running or waiting off the network threads. One API server has 600 requests in flight by
/// default.
pub const QUEUED_REVIEWS: usize = 1_024;

/// Up to here a review takes less time than handing it to another thread would.
const SMALL_BYTES: usize = 12 << 10;
/// Past here a review's memory matters, so these run one at a time.
const LARGE_BYTES: usize = 256 << 10;
const MEDIUM_AT_ONCE: usize = 4;

/// The API server's default and greatest webhook timeouts.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(30);

/// An answer that is not a verdict. The API server applies the `failurePolicy` to all of them.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("the body is not an AdmissionReview: {0}")]
    NotAReview(String),
    #[error("the body is larger than the limit of {} MiB", BODY_BYTES >> 20)]
    TooLarge,
    #[error("the body holds more than the limit of {VALUES} values")]
    TooManyValues,
    #[error("overloaded: the limit of {QUEUED_REVIEWS} concurrent reviews is reached")]
    TooManyReviews,
    #[error("overloaded: the limit of {} MiB of large bodies at once is \
        reached", BUFFERED_BYTES >> 20)]
    TooManyBytes,
    #[error("the review missed its deadline of {0:?}, which comes from the caller's timeout")]
    Deadline(Duration),
    #[error("the review failed; this is a bug in crdgate")]
    Crashed,
}

impl Rejection {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::NotAReview(_) => StatusCode::BAD_REQUEST,
            Self::TooLarge | Self::TooManyValues => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooManyReviews | Self::TooManyBytes | Self::Deadline(_) => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            Self::Crashed => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

/// A little under the caller's `?timeout=`, so that our answer arrives before it gives up.
pub fn time_allowed(query: Option<&str>) -> Duration {
    let timeout = query.and_then(|query| {
        query
            .split('&')
            .find_map(|pair| pair.strip_prefix("timeout="))
    });
    let timeout = timeout
        .and_then(grammars::parse_time_span)
        .filter(|timeout| !timeout.is_zero());
    timeout.unwrap_or(DEFAULT_TIMEOUT).min(LONGEST_TIMEOUT) * 9 / 10
}

/// Where a review runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Thread {
    /// Other requests wait behind it.
    Network,
    Own,
}

pub struct Intake {
    pub bytes: Arc<Semaphore>,
    pub queue: Arc<Semaphore>,
    medium: Arc<Semaphore>,
    pub large: Arc<Semaphore>,
}

impl Default for Intake {
    fn default() -> Self {
        let [bytes, queue, medium, large] = [BUFFERED_BYTES, QUEUED_REVIEWS, MEDIUM_AT_ONCE, 1]
            .map(|n| Arc::new(Semaphore::new(n)));
        Self {
            bytes,
            queue,
            medium,
            large,
        }
    }
}

impl Intake {
    /// Reads the body and runs `review` on it, where it holds up no quicker one. A small body is
    /// tried on this thread first, and `review` answers `None` there if it may take long.
    pub async fn run<T: Send + 'static>(
        &self,
        body: Body,
        review: impl Fn(&[u8], Thread) -> Result<Option<T>, Rejection> + Send + 'static,
    ) -> Result<T, Rejection> {
        let (bytes, buffered) = self.read(body).await?;
        if bytes.len() <= SMALL_BYTES {
            let attempt = catch_unwind(AssertUnwindSafe(|| review(&bytes, Thread::Network)));
            if let Some(answer) = attempt.map_err(|_| Rejection::Crashed)?? {
                return Ok(answer);
            }
        }
        let queued = self
            .queue
            .clone()
            .try_acquire_owned()
            .map_err(|_| Rejection::TooManyReviews)?;
        let lane = if bytes.len() > LARGE_BYTES {
            &self.large
        } else {
            &self.medium
        };
        let running = lane.clone().acquire_owned().await;
        // The permits move into the task, which takes a moment to stop after a missed deadline.
        let task = tokio::task::spawn_blocking(move || {
            let _held = (buffered, queued, running);
            if bytes.len() > VALUES && json::measure(&bytes).values > VALUES {
                return Err(Rejection::TooManyValues);
            }
            review(&bytes, Thread::Own)?.ok_or(Rejection::Crashed)
        });
        task.await.map_err(|_| Rejection::Crashed)?
    }

    /// Bytes count against the shared limit as they arrive, so a promise of a large body reserves
    /// nothing.
    async fn read(
        &self,
        mut body: Body,
    ) -> Result<(Vec<u8>, Vec<OwnedSemaphorePermit>), Rejection> {
        if body.size_hint().lower() > BODY_BYTES as u64 {
            return Err(Rejection::TooLarge);
        }
        let mut bytes = Vec::new();
        let mut buffered = Vec::new();
        while let Some(frame) = body.frame().await {
            let frame = frame
                .map_err(|error| Rejection::NotAReview(format!("it was cut short: {error}")))?;
            let Some(chunk) = frame.data_ref() else {
                continue;
            };
            if bytes.len() + chunk.len() > BODY_BYTES {
                return Err(Rejection::TooLarge);
            }
            while bytes.len() + chunk.len() > (buffered.len() + 1) * LARGE_BYTES {
                buffered.push(
                    self.bytes
                        .clone()
                        .try_acquire_many_owned(LARGE_BYTES as u32)
                        .map_err(|_| Rejection::TooManyBytes)?,
                );
            }
            bytes.extend_from_slice(chunk);
        }
        Ok((bytes, buffered))
    }
}
