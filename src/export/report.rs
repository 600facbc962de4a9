//! What became of the exports, for the one complaint and for the count at exit.

use std::fmt::{self, Display};
use std::sync::Arc;

use opentelemetry_sdk::error::OTelSdkResult;
use parking_lot::Mutex;

type Complain = Box<dyn FnOnce(String) + Send>;

/// About one signal.
pub(super) struct Report {
    /// Shared by both signals, and taken at the first failure: a collector that stays down is news
    /// only once.
    complain: Arc<Mutex<Option<Complain>>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Why the latest attempt failed, if it did. A retry may yet succeed.
    cause: Option<String>,
    acknowledged: u64,
    rejected: u64,
}

impl Report {
    pub(super) fn pair(complain: impl FnOnce(String) + Send + 'static) -> [Arc<Self>; 2] {
        let complain = Arc::new(Mutex::new(Some(Box::new(complain) as Complain)));
        [(); 2].map(|()| Arc::new(Self { complain: complain.clone(), state: Mutex::default() }))
    }

    /// Notes the end of one request, with the cause if it failed.
    pub(super) fn attempted(&self, cause: Option<String>) {
        self.state.lock().cause = cause;
    }

    /// Notes the end of an export, after its retries.
    pub(super) fn settle(&self, outcome: &OTelSdkResult, log_records: u64) {
        match outcome {
            Ok(()) => self.state.lock().acknowledged += log_records,
            Err(_) => self.give_up(),
        }
    }

    /// Complains of the latest attempt, if it failed.
    pub(super) fn give_up(&self) {
        let cause = self.state.lock().cause.take();
        if let Some(cause) = cause {
            self.complain(format_args!("can't export to the collector: {cause}"));
        }
    }

    /// Notes a `partial_success`, which must not be retried. Its message is the collector's own.
    pub(super) fn partly_rejected(&self, log_records: u64, message: &str) {
        self.state.lock().rejected += log_records;
        let message = &message[..message.floor_char_boundary(200)];
        self.complain(format_args!("the collector took an export only in part: {message:?}"));
    }

    /// How many log records the collector has kept.
    pub(super) fn delivered(&self) -> u64 {
        let state = self.state.lock();
        state.acknowledged.saturating_sub(state.rejected)
    }

    fn complain(&self, message: impl Display) {
        if let Some(complain) = self.complain.lock().take() {
            complain(format!("{message}; masking goes on"));
        }
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").finish_non_exhaustive()
    }
}
