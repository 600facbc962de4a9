//! One end of an HTTP/1.1 connection, written and read by hand so that a test can misbehave.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use crate::rig::wait_for;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Wire<S = TcpStream>(pub(crate) BufReader<S>);

/// The first line and the headers, with their names in lower case.
#[derive(Debug)]
pub(crate) struct Head(pub(crate) String, pub(crate) Vec<(String, String)>);

impl Head {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.1.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    pub(crate) fn status(&self) -> u16 {
        self.0.split(' ').nth(1).unwrap().parse().unwrap()
    }
}

impl Wire {
    fn new(stream: TcpStream) -> Self {
        stream.set_nonblocking(false).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(BufReader::new(stream))
    }

    pub(crate) fn connect(port: u16) -> Self {
        Self::new(TcpStream::connect(("127.0.0.1", port)).unwrap())
    }
}

impl<S: Read + Write> Wire<S> {
    pub(crate) fn send(&mut self, text: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(text.as_ref()).unwrap();
    }

    /// Sends a whole message. `head` is its first line and its headers, one on each line.
    pub(crate) fn message(&mut self, head: &str, body: &str) {
        let head = head.trim_end().replace('\n', "\r\n");
        self.send(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()));
    }

    pub(crate) fn begin_events(&mut self) {
        self.send("HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n");
        self.send("transfer-encoding: chunked\r\n\r\n");
    }

    /// An empty one ends the body.
    pub(crate) fn send_chunk(&mut self, text: &str) {
        self.send(chunk(text));
    }

    fn line(&mut self) -> Option<String> {
        let mut line = String::new();
        match self.0.read_line(&mut line) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                panic!("nothing came")
            }
            Ok(0) | Err(_) => None,
            Ok(_) => Some(line.trim_end().into()),
        }
    }

    pub(crate) fn head(&mut self) -> Head {
        let first = self.line().expect("the connection ended");
        let lines = std::iter::from_fn(|| self.line().filter(|line| !line.is_empty()));
        let pair = |line: String| {
            line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into()))
        };
        Head(first, lines.filter_map(pair).collect())
    }

    fn text(&mut self, length: usize) -> String {
        let mut bytes = vec![0; length];
        self.0.read_exact(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    /// Empty at the body's end, and nothing if the connection broke instead.
    pub(crate) fn chunk(&mut self) -> Option<String> {
        let length = usize::from_str_radix(&self.line()?, 16).unwrap();
        Some(self.text(length + 2)[..length].into())
    }

    pub(crate) fn read(&mut self) -> (Head, String) {
        let head = self.head();
        let body = match head.get("transfer-encoding") {
            Some(_) => {
                std::iter::from_fn(|| Some(self.chunk().unwrap()).filter(|it| !it.is_empty()))
                    .collect()
            }
            None => self.text(head.get("content-length").map_or(0, |it| it.parse().unwrap())),
        };
        (head, body)
    }

    /// Waits for the other end to close, which must send nothing more.
    #[track_caller]
    pub(crate) fn ends(&mut self) {
        assert_eq!(self.line(), None);
    }
}

pub(crate) fn chunk(text: &str) -> String {
    format!("{:x}\r\n{text}\r\n", text.len())
}

/// A port on which the test plays a server.
pub(crate) struct Port(pub(crate) TcpListener);

impl Port {
    /// 0 picks a free one.
    pub(crate) fn open(number: u16) -> Self {
        let listener = TcpListener::bind(("127.0.0.1", number)).unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    pub(crate) fn number(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.number())
    }

    pub(crate) fn accept(&self) -> Wire {
        let mut stream = None;
        wait_for(|| {
            stream = self.0.accept().ok();
            stream.is_some()
        });
        Wire::new(stream.unwrap().0)
    }

    #[track_caller]
    pub(crate) fn has_no_caller(&self) {
        assert!(self.0.accept().is_err());
    }
}
