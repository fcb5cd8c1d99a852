//! As much of a WebSocket client as it takes to exchange text with a browser on this machine.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use super::PATIENCE;

/// In the first byte of a frame, this marks a message's last frame. In the second byte, it marks a masked frame.
const HIGH_BIT: u8 = 0x80;
/// A client must mask its frames, and Firefox refuses a mask of zeros.
const MASK: u8 = 1;
const TEXT_FRAME: u8 = 1;
/// These values of a frame's length say that the real length follows, in two bytes or in eight.
const SHORT_LENGTH: u8 = 126;
const LONG_LENGTH: u8 = 127;

pub struct WebSocket(BufReader<TcpStream>);

impl WebSocket {
    pub fn connect(address: &str, path: &str) -> Self {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let request = format!(
            "GET {path} HTTP/1.1\r\nHost: {address}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
             Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut reader = BufReader::new(stream);
        let response = Vec::from_iter((&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        assert!(response[0].contains(" 101 "), "{response:?}");
        Self(reader)
    }

    pub fn send(&mut self, text: &str) {
        let mut frame = vec![HIGH_BIT | TEXT_FRAME];
        match u16::try_from(text.len()).expect("the message is short") {
            length if length < SHORT_LENGTH.into() => frame.push(HIGH_BIT | length as u8),
            length => frame.extend([HIGH_BIT | SHORT_LENGTH].into_iter().chain(length.to_be_bytes())),
        }
        frame.extend([MASK; 4].into_iter().chain(text.bytes().map(|byte| byte ^ MASK)));
        self.0.get_mut().write_all(&frame).unwrap();
    }

    pub fn receive(&mut self) -> Vec<u8> {
        let mut message = Vec::new();
        loop {
            let [flags, length] = self.read();
            let length = match length {
                SHORT_LENGTH => u16::from_be_bytes(self.read()).into(),
                LONG_LENGTH => u64::from_be_bytes(self.read()),
                length => length.into(),
            };
            (&mut self.0).take(length).read_to_end(&mut message).unwrap();
            if flags & HIGH_BIT != 0 {
                return message;
            }
        }
    }

    fn read<const COUNT: usize>(&mut self) -> [u8; COUNT] {
        let mut bytes = [0; COUNT];
        self.0.read_exact(&mut bytes).expect("the browser does not answer");
        bytes
    }
}
