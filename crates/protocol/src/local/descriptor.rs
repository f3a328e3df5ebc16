//! A descriptor that is watched for room to write only while it has none.
//!
//! Tokio always watches for both, so each read by the other side wakes this one for nothing,
//! which doubles the wake-ups for a key's echo. And a write here needs nothing of the runtime, so
//! any thread can make one.

use std::io;
use std::os::fd::OwnedFd;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use rustix::io::Errno;
use tokio::io::unix::AsyncFd;
use tokio::io::{AsyncRead, AsyncWrite, Interest, ReadBuf};

pub struct Reader(pub Arc<AsyncFd<OwnedFd>>);

pub struct Writer {
    descriptor: Arc<AsyncFd<OwnedFd>>,
    /// A copy of it, while it is full.
    waiting: Option<AsyncFd<OwnedFd>>,
}

fn watch(descriptor: OwnedFd, interest: Interest) -> io::Result<AsyncFd<OwnedFd>> {
    // SAFETY: an `OwnedFd` keeps one descriptor open for as long as it lives.
    Ok(unsafe { AsyncFd::register_with_interest(descriptor, interest) }?)
}

pub fn split(descriptor: OwnedFd) -> io::Result<(Reader, Writer)> {
    rustix::io::ioctl_fionbio(&descriptor, true)?;
    let descriptor = Arc::new(watch(descriptor, Interest::READABLE)?);
    Ok((Reader(descriptor.clone()), Writer { descriptor, waiting: None }))
}

impl AsyncRead for Reader {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        loop {
            let mut readable = ready!(self.0.poll_read_ready(context))?;
            // SAFETY: `read` only fills these bytes in, and says how many.
            match rustix::io::read(&*self.0, unsafe { buffer.unfilled_mut() }) {
                Ok((filled, _)) => {
                    let count = filled.len();
                    // SAFETY: `read` has just filled them in.
                    unsafe { buffer.assume_init(count) };
                    buffer.advance(count);
                    return Poll::Ready(Ok(()));
                }
                Err(Errno::AGAIN) => readable.clear_ready(),
                Err(Errno::INTR) => {}
                Err(cause) => return Poll::Ready(Err(cause.into())),
            }
        }
    }
}

impl AsyncWrite for Writer {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Self { descriptor, waiting } = &mut *self;
        loop {
            match rustix::io::write(&**descriptor, bytes) {
                Err(Errno::AGAIN | Errno::INTR) => {}
                written => {
                    *waiting = None;
                    return Poll::Ready(Ok(written?));
                }
            }
            let copy = match waiting {
                Some(copy) => copy,
                None => {
                    waiting.insert(watch(descriptor.get_ref().try_clone()?, Interest::WRITABLE)?)
                }
            };
            let mut writable = ready!(copy.poll_write_ready(context))?;
            // A full terminal that has hung up stays ready for ever, and takes nothing.
            if writable.ready().is_write_closed() {
                return Poll::Ready(Err(io::ErrorKind::BrokenPipe.into()));
            }
            writable.clear_ready();
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
