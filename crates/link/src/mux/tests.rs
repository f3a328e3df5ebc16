use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex, split};
use tokio::task::JoinHandle;
use tokio::time::Instant;

use super::*;

const BUFFER: usize = 1024;

/// A socket that is joined to the stream.
fn socket_for(stream: Stream, ending: Ending) -> DuplexStream {
    let (ours, theirs) = duplex(BUFFER);
    let (reader, writer) = split(theirs);
    tokio::spawn(stream.join(reader, writer, ending));
    ours
}

/// The near end, why it has ended, and the wire to it.
fn near_end() -> (Mux, JoinHandle<io::Error>, DuplexStream) {
    let ((mux, mut carrier), (here, wire)) = (Mux::new(), duplex(BUFFER));
    let (reader, writer) = split(here);
    (mux, tokio::spawn(async move { carrier.run(End::Near, reader, writer).await }), wire)
}

struct Pair {
    near: Mux,
    far: Mux,
    accepted: mpsc::UnboundedReceiver<Stream>,
}

impl Pair {
    fn new() -> Self {
        let ((near, _, wire), (far, mut carrier)) = (near_end(), Mux::new());
        let (sender, accepted) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let (reader, writer) = split(wire);
            carrier.run(End::Far(&|_, stream| drop(sender.send(stream))), reader, writer).await
        });
        Self { near, far, accepted }
    }

    async fn open(&mut self, ending: Ending) -> (DuplexStream, DuplexStream) {
        let here = socket_for(self.near.open(Bytes::new()).await.unwrap(), ending);
        (here, socket_for(self.accepted.recv().await.unwrap(), ending))
    }

    /// The clock is paused, so a sleep ends only once nothing else can run.
    async fn streams_left(&self) -> usize {
        sleep(Duration::from_secs(1)).await;
        locked(&self.near.0.ports).len() + locked(&self.far.0.ports).len()
    }
}

async fn rest_of(socket: &mut DuplexStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    socket.read_to_end(&mut bytes).await.unwrap();
    bytes
}

async fn send_raw(wire: &mut DuplexStream, stream: u32, packet: Packet) -> bool {
    FramedWrite::new(wire, packet::codec()).send(packet.encode(stream)).await.is_ok()
}

#[tokio::test(start_paused = true)]
async fn packets_are_written_byte_for_byte() {
    let (mux, _, mut wire) = near_end();
    let mut ping = [0; 9];
    wire.read_exact(&mut ping).await.unwrap();
    assert_eq!(&ping, b"\0\0\0\x05\x06\0\0\0\0");
    let mut socket = socket_for(mux.open("{}".into()).await.unwrap(), Ending::Whole);
    socket.write_all(b"x").await.unwrap();
    drop(socket);
    let expected = b"\0\0\0\x07\x01\0\0\0\x01{}\0\0\0\x06\x02\0\0\0\x01x\0\0\0\x05\x04\0\0\0\x01\0\0\0\x05\x05\0\0\0\x01";
    let mut written = vec![0; expected.len()];
    wire.read_exact(&mut written).await.unwrap();
    assert_eq!(written, expected);
    assert_eq!(&Packet::Credit(258).encode(1)[..], b"\x03\0\0\0\x01\0\0\x01\x02");
    assert_eq!(&Packet::Pong.encode(0)[..], b"\x07\0\0\0\0");
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_nobody_reads_holds_up_no_other_and_loses_nothing() {
    let mut pair = Pair::new();
    let (mut pasting, mut stuck) = pair.open(Ending::Whole).await;
    let paste = Vec::from_iter((0..4 * WINDOW).map(|at| (at % 251) as u8));
    let sent = paste.clone();
    let pasting = tokio::spawn(async move { pasting.write_all(&sent).await });
    sleep(Duration::from_secs(60)).await;
    assert!(!pasting.is_finished());

    let (mut here, mut there) = pair.open(Ending::Whole).await;
    here.write_u8(3).await.unwrap();
    assert_eq!(there.read_u8().await.unwrap(), 3);
    drop(there);
    assert_eq!(rest_of(&mut here).await, b"");
    assert!(rest_of(&mut stuck).await == paste);
    assert_eq!(pair.streams_left().await, 0);
}

#[tokio::test(start_paused = true)]
async fn a_port_still_answers_once_its_client_has_finished_sending() {
    let mut pair = Pair::new();
    let (mut client, mut server) = pair.open(Ending::EachWay).await;
    client.write_all(b"question").await.unwrap();
    client.shutdown().await.unwrap();
    assert_eq!(rest_of(&mut server).await, b"question");
    server.write_all(b"answer").await.unwrap();
    drop(server);
    assert_eq!(rest_of(&mut client).await, b"answer");
    assert_eq!(pair.streams_left().await, 0);
}

#[tokio::test(start_paused = true)]
async fn silence_ends_the_connection_and_its_streams() {
    let ((mux, ended, _wire), began) = (near_end(), Instant::now());
    let mut socket = socket_for(mux.open(Bytes::new()).await.unwrap(), Ending::Whole);
    assert_eq!(ended.await.unwrap().kind(), io::ErrorKind::TimedOut);
    assert!(began.elapsed() < Duration::from_secs(15));
    assert_eq!(rest_of(&mut socket).await, b"");
}

#[tokio::test(start_paused = true)]
async fn the_far_end_may_not_open_a_stream_or_pass_its_credit() {
    let piece = || Packet::Data(vec![0; packet::PIECE].into());
    let breaches: [(&dyn Fn() -> Packet, &str); 3] = [
        (&|| Packet::Open(Bytes::new()), "open a stream"),
        (&piece, "more than it may"),
        (&|| Packet::Credit(u32::MAX), "never spent"),
    ];
    for (packet, complaint) in breaches {
        let (mux, ended, mut wire) = near_end();
        let _unread = socket_for(mux.open(Bytes::new()).await.unwrap(), Ending::Whole);
        for _ in 0..100 {
            send_raw(&mut wire, 1, packet()).await;
        }
        let error = ended.await.unwrap().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}
