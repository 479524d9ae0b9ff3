//! Messages on standard input and output.

use lsp_server::{ErrorCode, Message, ResponseError};
use std::io::{self, BufRead, ErrorKind, Read, Write};

const REPLACEMENT_ESCAPE: &[u8] = br"\ufffd";

/// `None` is the end of the input. [`Message::read`] would refuse a document that holds half a surrogate pair, as an
/// editor's may, so the framing is read here.
pub fn receive(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let mut length = None;
    loop {
        let mut header = String::new();
        if input.read_line(&mut header)? == 0 {
            return Ok(None);
        }
        match header.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            None if header.trim().is_empty() => break,
            _ => {}
        }
    }
    let length = length.ok_or_else(|| io::Error::new(ErrorKind::InvalidData, "a message needs a Content-Length"))?;
    let mut body = vec![];
    if (input.take(length).read_to_end(&mut body)? as u64) < length {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    replace_lone_surrogates(&mut body);
    serde_json::from_str(&String::from_utf8_lossy(&body))
        .map(Some)
        .map_err(|it| io::Error::new(ErrorKind::InvalidData, it))
}

/// Whether a failure to read spoilt one message only.
pub fn is_malformed(error: &io::Error) -> bool {
    error.kind() == ErrorKind::InvalidData
}

/// Puts U+FFFD for each, whether escaped or encoded like a character. That is one UTF-16 unit too, so no position moves.
fn replace_lone_surrogates(json: &mut [u8]) {
    let mut at = 0;
    while at < json.len() {
        let rest = &mut json[at..];
        at += match (escaped_unit(rest), &*rest) {
            (Some(0xd800..0xdc00), _) if matches!(escaped_unit(&rest[6..]), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => overwrite(rest, REPLACEMENT_ESCAPE),
            (_, [0xed, 0xa0..0xc0, 0x80..0xc0, ..]) => overwrite(rest, "\u{fffd}".as_bytes()),
            (_, [b'\\', ..]) => 2,
            _ => 1,
        };
    }
}

fn escaped_unit(json: &[u8]) -> Option<u16> {
    u16::from_str_radix(str::from_utf8(json.strip_prefix(br"\u")?.get(..4)?).ok()?, 16).ok()
}

fn overwrite(bytes: &mut [u8], start: &[u8]) -> usize {
    bytes[..start.len()].copy_from_slice(start);
    start.len()
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub fn notify<N: lsp_types::notification::Notification>(params: N::Params) -> io::Result<()> {
    send(lsp_server::Notification::new(N::METHOD.into(), params))
}

/// JSON-RPC answers a message that cannot be read with a null `id`, which a [`Message`] cannot hold.
pub fn refuse_unread(error: &io::Error) -> io::Result<()> {
    let error = ResponseError { code: ErrorCode::ParseError as i32, message: error.to_string(), data: None };
    let body = serde_json::json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    write!(io::stdout(), "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| io::stdout().flush())
}

#[test]
fn only_lone_surrogates_are_replaced() {
    let mut json =
        [br#""\ud83e\udde9 \uD83E\ud83e\udde9 \udde9 \\ud83e "#, &b"\xed\xa0\xbe"[..], br#" \ud83e""#].concat();
    replace_lone_surrogates(&mut json);
    assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), "🧩 \u{fffd}🧩 \u{fffd} \\ud83e \u{fffd} \u{fffd}");
}
