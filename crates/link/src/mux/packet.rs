//! A packet: a big-endian `u32` length of the rest, a kind byte, a `u32` stream, then the payload.

use std::io;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use tokio_util::codec::LengthDelimitedCodec;

/// The most data in one packet, so that streams take turns often.
pub const PIECE: usize = 16 << 10;
const HEADER: usize = 5;

#[derive(Debug, PartialEq, Eq)]
pub enum Packet {
    /// With a [`berth_protocol::link::Target`], as JSON. Data may follow at once.
    Open(Bytes),
    Data(Bytes),
    /// This many more bytes may be sent.
    Credit(u32),
    /// No more data follows, and the other direction goes on.
    Finish,
    Close,
    Ping,
    Pong,
    /// From a newer release.
    Unknown,
}

pub fn codec() -> LengthDelimitedCodec {
    LengthDelimitedCodec::builder().max_frame_length(HEADER + PIECE).new_codec()
}

impl Packet {
    pub fn encode(self, stream: u32) -> Bytes {
        let (kind, payload) = match self {
            Self::Unknown => (0, Bytes::new()),
            Self::Open(target) => (1, target),
            Self::Data(data) => (2, data),
            Self::Credit(bytes) => (3, Bytes::copy_from_slice(&bytes.to_be_bytes())),
            Self::Finish => (4, Bytes::new()),
            Self::Close => (5, Bytes::new()),
            Self::Ping => (6, Bytes::new()),
            Self::Pong => (7, Bytes::new()),
        };
        let mut packet = BytesMut::with_capacity(HEADER + payload.len());
        packet.put_u8(kind);
        packet.put_u32(stream);
        packet.put(payload);
        packet.freeze()
    }

    pub fn decode(mut packet: BytesMut) -> io::Result<(u32, Self)> {
        let (kind, stream) = (packet.try_get_u8()?, packet.try_get_u32()?);
        let decoded = match kind {
            1 => Self::Open(packet.freeze()),
            2 => Self::Data(packet.freeze()),
            3 => Self::Credit(packet.try_get_u32()?),
            4 => Self::Finish,
            5 => Self::Close,
            6 => Self::Ping,
            7 => Self::Pong,
            _ => Self::Unknown,
        };
        Ok((stream, decoded))
    }
}
