//! One connection to the upstream.
//!
//! It has no task of its own: whoever waits for its reply drives it. So all that one read brings
//! reaches the client in one write. Under hyper-util's client a short reply takes three.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use hyper::body::Incoming;
use hyper::client::conn::http1;
use mcp_hush_tower::http::RequestBody;
use parking_lot::Mutex;

use super::bodies::Upload;
use super::burst::Bursting;
use super::connector::Stream;

/// What is buffered for one connection in each direction, and so the most that headers may take.
pub(super) const BUFFER_BYTES: usize = 64 * 1024;

pub(super) type Outgoing = Upload<RequestBody<Incoming>>;

pub(super) struct Connection {
    pub(super) sender: http1::SendRequest<Outgoing>,
    /// Gone once it has closed. hyper gives its error to the request or the body.
    driver: Option<http1::Connection<Bursting<Stream>, Outgoing>>,
    flag: Arc<WakeFlag>,
    waker: Waker,
}

/// The driver's waker. Polling a driver that has nothing to do isn't cheap, so this remembers whether it has.
struct WakeFlag {
    is_woken: AtomicBool,
    /// Set only while a task waits. hyper's channels also wake it for what the task is about to take.
    task: Mutex<Option<Waker>>,
}

impl Wake for WakeFlag {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.is_woken.store(true, Ordering::Release);
        let task = self.task.lock().take();
        task.into_iter().for_each(Waker::wake);
    }
}

impl Connection {
    pub(super) async fn open(stream: Stream) -> hyper::Result<Self> {
        let (sender, driver) = http1::Builder::new()
            .max_buf_size(BUFFER_BYTES)
            .writev(false)
            .handshake(Bursting::new(stream))
            .await?;
        let flag = Arc::new(WakeFlag { is_woken: true.into(), task: Mutex::default() });
        Ok(Self { sender, driver: Some(driver), waker: flag.clone().into(), flag })
    }

    /// Whether it can take a request. It can't if the upstream has closed it, or has sent more.
    pub(super) fn is_ready(&mut self) -> bool {
        self.drive();
        self.sender.is_ready()
    }

    pub(super) fn is_open(&self) -> bool {
        self.driver.is_some()
    }

    /// Polls a reply or its body, which only driving can make ready.
    pub(super) fn poll<T>(
        &mut self,
        cx: &Context<'_>,
        mut outcome: impl FnMut(&mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        let mut unwoken = Context::from_waker(Waker::noop());
        let mut polled = outcome(&mut unwoken);
        if polled.is_pending() && self.drive() {
            polled = outcome(&mut unwoken);
        }
        if polled.is_pending() {
            *self.flag.task.lock() = Some(cx.waker().clone());
            if self.flag.is_woken.load(Ordering::Acquire) {
                self.waker.wake_by_ref();
            }
        }
        polled
    }

    /// Returns whether there was anything to do.
    fn drive(&mut self) -> bool {
        let is_woken = self.flag.is_woken.swap(false, Ordering::Acquire);
        let mut cx = Context::from_waker(&self.waker);
        self.driver.take_if(|driver| is_woken && Pin::new(driver).poll(&mut cx).is_ready());
        is_woken
    }
}
