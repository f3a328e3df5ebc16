//! Frames on a byte stream: a big-endian `u32` payload length, a kind byte, then the payload.

use bytes::{Buf, BufMut, Bytes, BytesMut};
use futures_util::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio_util::codec::{Decoder, FramedRead};

use crate::{Error, ErrorKind, Result};

/// Holds the text of the largest scrollback with room to spare.
pub const MAX_PAYLOAD: usize = 64 << 20;
/// Raw bytes are sent in frames of at most this size.
pub const CHUNK: usize = 64 << 10;

const HEADER: usize = 5;
const KIND_MESSAGE: u8 = 1;
const KIND_BYTES: u8 = 2;

#[derive(Debug, PartialEq, Eq)]
pub enum Frame<T> {
    /// One JSON value.
    Message(T),
    /// Terminal bytes, untouched.
    Bytes(Bytes),
}

/// Both directions of a byte stream, whatever carries it.
pub struct Connection {
    pub reader: FrameReader,
    pub writer: FrameWriter,
}

impl Connection {
    pub fn new(
        reader: impl AsyncRead + Send + Unpin + 'static,
        writer: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Self {
        Self {
            reader: FrameReader(FramedRead::new(Box::new(reader), Splitter)),
            writer: FrameWriter(Box::new(writer)),
        }
    }

    /// The stream itself, from the first byte that no frame has taken.
    pub fn into_halves(self) -> (impl AsyncRead + Send + Unpin, impl AsyncWrite + Send + Unpin) {
        let parts = self.reader.0.into_parts();
        (AsyncReadExt::chain(std::io::Cursor::new(parts.read_buf), parts.io), self.writer.0)
    }

    /// Sends one message and reads its answer, which is a `Result` on the wire.
    pub async fn ask<T: DeserializeOwned>(&mut self, question: &impl Serialize) -> Result<T> {
        self.writer.message(question).await?;
        self.reader.expect_message::<Result<T>>().await?
    }
}

/// Every method is cancel-safe: a frame that was half read stays in the buffer.
pub struct FrameReader(FramedRead<Box<dyn AsyncRead + Send + Unpin>, Splitter>);

impl FrameReader {
    /// The next frame, or `None` once the peer has closed the stream between frames.
    pub async fn next<T: DeserializeOwned>(&mut self) -> Result<Option<Frame<T>>> {
        match self.0.next().await.transpose().map_err(|failure| failure.0)? {
            None => Ok(None),
            Some(Frame::Bytes(bytes)) => Ok(Some(Frame::Bytes(bytes))),
            Some(Frame::Message(json)) => {
                let message = serde_json::from_slice(&json).map_err(Error::protocol)?;
                Ok(Some(Frame::Message(message)))
            }
        }
    }

    pub async fn message<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        match self.next().await? {
            None => Ok(None),
            Some(Frame::Message(message)) => Ok(Some(message)),
            Some(Frame::Bytes(_)) => Err(Error::protocol("raw bytes where a message belongs")),
        }
    }

    pub async fn expect_message<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.message().await?.ok_or_else(|| Error::disconnected("it closed without an answer"))
    }
}

/// No method is cancel-safe: after a cancelled write, drop the connection.
pub struct FrameWriter(Box<dyn AsyncWrite + Send + Unpin>);

impl FrameWriter {
    pub async fn message(&mut self, message: &impl Serialize) -> Result<()> {
        let json = serde_json::to_vec(message).map_err(Error::protocol)?;
        self.write(KIND_MESSAGE, &json).await
    }

    pub async fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        for chunk in bytes.chunks(CHUNK) {
            self.write(KIND_BYTES, chunk).await?;
        }
        Ok(())
    }

    async fn write(&mut self, kind: u8, payload: &[u8]) -> Result<()> {
        check_length(payload.len())?;
        let mut frame = Vec::with_capacity(HEADER + payload.len());
        frame.put_u32(payload.len() as u32);
        frame.put_u8(kind);
        frame.put_slice(payload);
        // No flush: streams are unbuffered, and on a named pipe a flush waits for the peer to read.
        self.0.write_all(&frame).await.map_err(Error::disconnected)
    }
}

fn check_length(length: usize) -> Result<()> {
    if length <= MAX_PAYLOAD {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Limit,
        format!("a frame of {length} bytes is over the limit of {} MiB", MAX_PAYLOAD >> 20),
        "Send less in one message.",
    ))
}

struct Splitter;

/// `Decoder` wants an error that any I/O error converts into.
struct ReadFailure(Error);

impl From<std::io::Error> for ReadFailure {
    fn from(cause: std::io::Error) -> Self {
        Self(Error::disconnected(cause))
    }
}

impl Decoder for Splitter {
    type Item = Frame<Bytes>;
    type Error = ReadFailure;

    /// Memory grows with the bytes that arrive, never with the length that a header claims.
    fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<Self::Item>, ReadFailure> {
        let Some(&[a, b, c, d, kind]) = buffer.first_chunk::<HEADER>() else { return Ok(None) };
        let length = u32::from_be_bytes([a, b, c, d]) as usize;
        check_length(length).map_err(ReadFailure)?;
        let frame = match kind {
            KIND_MESSAGE => Frame::Message,
            KIND_BYTES => Frame::Bytes,
            _ => return Err(ReadFailure(Error::protocol(format!("unknown frame kind {kind}")))),
        };
        let missing = (HEADER + length).saturating_sub(buffer.len());
        if missing > 0 {
            buffer.reserve(missing.min(2 * CHUNK));
            return Ok(None);
        }
        buffer.advance(HEADER);
        let payload = buffer.split_to(length).freeze();
        if length > CHUNK {
            // Lets go of the large allocation once the payload is dropped.
            *buffer = BytesMut::from(&buffer[..]);
        }
        Ok(Some(frame(payload)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const WIRE: &[u8] = b"\0\0\0\x07\x01{\"a\":1}\0\0\0\x02\x02\xff\0";

    /// Delivers `wire` one byte at a time.
    fn reader_of(wire: &'static [u8]) -> FrameReader {
        let (mut sender, receiver) = tokio::io::duplex(1);
        tokio::spawn(async move { sender.write_all(wire).await });
        Connection::new(receiver, tokio::io::sink()).reader
    }

    async fn refusal_of(wire: &'static [u8]) -> Error {
        reader_of(wire).next::<Value>().await.unwrap_err()
    }

    #[tokio::test]
    async fn frames_are_written_byte_for_byte() {
        let (sender, mut receiver) = tokio::io::duplex(64);
        let mut writer = Connection::new(tokio::io::empty(), sender).writer;
        writer.message(&json!({"a": 1})).await.unwrap();
        writer.bytes(b"\xff\0").await.unwrap();
        drop(writer);
        let mut wire = Vec::new();
        receiver.read_to_end(&mut wire).await.unwrap();
        assert_eq!(wire, WIRE);
    }

    #[tokio::test]
    async fn frames_are_read_however_they_are_split() {
        let mut reader = reader_of(WIRE);
        assert_eq!(reader.next().await, Ok(Some(Frame::Message(json!({"a": 1})))));
        let bytes = Frame::<Value>::Bytes(Bytes::from_static(b"\xff\0"));
        assert_eq!(reader.next().await, Ok(Some(bytes)));
        assert_eq!(reader.next::<Value>().await, Ok(None));
    }

    #[tokio::test]
    async fn an_oversized_frame_is_refused_from_its_header() {
        let error = refusal_of(b"\x04\0\0\x01\x01").await;
        assert_eq!(error.kind, ErrorKind::Limit);
        assert!(error.message.contains("64 MiB"));
    }

    #[tokio::test]
    async fn malformed_and_cut_frames_are_errors() {
        assert_eq!(refusal_of(b"\0\0\0\0\x09").await.kind, ErrorKind::Protocol);
        assert_eq!(refusal_of(b"\0\0\0\x01\x01{").await.kind, ErrorKind::Protocol);
        assert_eq!(refusal_of(b"\0\0\0\x09\x01{}").await.kind, ErrorKind::Disconnected);
    }
}
